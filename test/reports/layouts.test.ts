import { join } from 'node:path'
import { expect, test } from 'vitest'
import { lirscope, lirscopeJson } from '../support/command-line.ts'
import { folderWith } from '../support/dumps.ts'

const RUN = [
  'run',
  'resources/examples/shapes.lir',
  'totalArea',
  'ref[Rect{}, Square{}, Triangle{}; 400]',
  '--interpret'
]

/** The JSON of a command, and that of reading back what it prints in a VM's layout. */
async function roundTrip(format: string, args: string[]) {
  const file = join(folderWith(), 'printed.txt')
  await lirscope(...args, '--format', format, '-o', file)
  const reread = await lirscopeJson('report', file)
  expect(reread.problems).toEqual([])
  return [reread, await lirscopeJson(...args)]
}

test.each(['test/fixtures/dart/stats.txt', 'resources/examples/accessors.lir', 'resources/sample-dump'])(
  "Dart's statistics of %s",
  async (path) => {
    const [reread, original] = (await roundTrip('dart-stats', ['report', path])).map(({ statistics }) => ({
      sizes: [statistics.totalBytes, statistics.alignmentBytes, statistics.headerBytes, statistics.unaccountedBytes],
      entries: statistics.entries.filter(({ bytes }) => bytes > 0)
    }))
    expect(reread).toEqual(original)
  }
)

test.each([
  [['report', 'test/fixtures/hotspot']],
  [['report', 'resources/sample-dump']],
  [[...RUN, '--method-profiles']]
])("HotSpot's method data of %j", async (args) => {
  const [reread, original] = (await roundTrip('method-data', args)).map(({ profiles }) =>
    profiles
      .map(({ method, invocations, backedges, sites }) =>
        JSON.stringify([
          method,
          invocations,
          backedges,
          sites.map(
            ({
              at,
              kind,
              count,
              nonprofiledCount,
              receivers,
              methods,
              taken,
              notTaken,
              cases,
              traps,
              nullSeen,
              types
            }) => [
              at,
              kind,
              count,
              nonprofiledCount,
              receivers,
              methods,
              taken,
              notTaken,
              cases,
              traps,
              nullSeen,
              types
            ]
          )
        ])
      )
      .sort()
  )
  expect(original.length).toBeGreaterThan(2)
  expect(reread).toEqual(original)
})

test.each([[['report', 'test/fixtures/graal/counters.csv']], [[...RUN, '--snippet-counters']]])(
  "Graal's counters of %j",
  async (args) => {
    const [reread, original] = (await roundTrip('graal-counters', args)).map(({ counters }) =>
      counters.map(({ group, name, value }) => `${group} ${name} ${value}`).sort()
    )
    expect(original.length).toBeGreaterThan(0)
    expect(reread).toEqual(original)
  }
)

test('HotSpot divides the target rows by the receiver overflow plus themselves', async () => {
  const { stdout } = await lirscope(...RUN, '--method-profiles')
  expect(stdout).toContain('count(400) nonprofiled_count(0) entries(2)')
  expect(stdout).toContain("'Rect'(400 0.33)")
  expect(stdout).toContain("'Rect.area'(800 0.50)")
})
