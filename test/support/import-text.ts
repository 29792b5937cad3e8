import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { loadDetail, readContents } from '../../src/main/importers'

export const fixtureText = (path: string) => readFileSync(join(import.meta.dirname, '../fixtures', path), 'utf8')

/** Imports a text from a file that lasts until the test ends. */
export async function importText(text: string) {
  const folder = mkdtempSync(join(tmpdir(), 'lirscope-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const file = join(folder, 'dump')
  writeFileSync(file, text)
  return readContents(file)
}

/** The first compilation whose method's name holds `name`, with its detail. */
export async function openText(text: string, name = '') {
  const { compilations, problems } = await importText(text)
  const compilation = compilations.find(({ method }) => method.name.includes(name))
  if (!compilation) throw new Error(`No compilation of '${name}'. ${JSON.stringify(problems)}`)
  return { compilation, problems, detail: await loadDetail(compilation) }
}

/** The number of the first line that holds `part`. */
export const lineOf = (text: string, part: string) => text.slice(0, text.indexOf(part)).split('\n').length
