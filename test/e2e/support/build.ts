import { execFileSync } from 'node:child_process'
import { join } from 'node:path'

export const ROOT = join(import.meta.dirname, '../../..')

/** Vitest's global setup: one build for all end-to-end tests, unless `LIRSCOPE_E2E_BUILT` says that there is one. */
export function setup() {
  if (process.env.LIRSCOPE_E2E_BUILT) return
  execFileSync(process.execPath, ['node_modules/electron-vite/bin/electron-vite.js', 'build', '--logLevel', 'warn'], {
    cwd: ROOT,
    stdio: 'inherit',
    env: { ...process.env, NODE_ENV: 'production' }
  })
}
