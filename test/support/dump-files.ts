import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll } from 'vitest'
import { readContents } from '../../src/main/importers'

export const FIXTURES = join(import.meta.dirname, '../fixtures')

export function fixture(name: string) {
  return readFileSync(join(FIXTURES, name), 'utf8')
}

/** A file that each `save` or `read` writes anew, in a folder that goes away with the tests. */
export function scratchDump() {
  const folder = mkdtempSync(join(tmpdir(), 'lirscope-dump-'))
  afterAll(() => rmSync(folder, { recursive: true, force: true }))
  const file = join(folder, 'dump')
  const save = (data: string | Uint8Array) => {
    writeFileSync(file, data)
    return file
  }
  return { folder, file, save, read: (data: string | Uint8Array) => readContents(save(data)) }
}
