import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** Vitest's global setup. Its workers are killed, so they cannot remove their own folders on exit. */
export function setup() {
  const scratch = (process.env.LIRSCOPE_SCRATCH = realpathSync(mkdtempSync(join(tmpdir(), 'lirscope-suite-'))))
  return () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 })
}
