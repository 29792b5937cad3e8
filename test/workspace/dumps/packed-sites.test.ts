import { expect, test } from 'vitest'
import { readContents } from '../../../src/main/importers'
import { packSites, withPackedSites } from '../../../src/main/workspace/dumps/packed-sites'

test('packed profiles read, and cross threads, like the originals', async () => {
  const { profiles: few } = await readContents('test/fixtures/hotspot/jdk17.log')
  const originals = Array.from({ length: 10 }, () => structuredClone(few)).flat()
  const emptied = structuredClone(originals)
  const blocks = packSites(emptied)
  expect(blocks.length).toBeGreaterThan(1)
  const kept = withPackedSites(emptied, blocks).slice(0, few.length)
  expect(kept.flatMap(({ method, notableSites }) => notableSites!.map(() => method.member)).sort()).toEqual([
    'mega',
    'surprise'
  ])
  expect(structuredClone(withPackedSites(emptied, blocks).reverse())).toEqual(originals.reverse())
})
