import { spawn } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { findElectron } from '../../src/main/hosts/launch'
import { bundle } from '../support/bundle'
import { folderWith } from '../support/dumps'
import { firstMatch } from '../support/processes'

beforeEach(() => void vi.stubEnv('ELECTRON_OVERRIDE_DIST_PATH', ''))
afterEach(() => void vi.unstubAllEnvs())

/** A project with a stand-in for Electron's package, whose download step is this script. */
function projectWith(install: string) {
  const root = folderWith()
  const folder = join(root, 'node_modules', 'electron')
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'install.js'), install)
  writeFileSync(
    join(folder, 'index.js'),
    `module.exports = require('fs').readFileSync(__dirname + '/path.txt', 'utf8')`
  )
  return root
}

test('Electron is downloaded when first needed', async () => {
  const root = projectWith(`require('fs').writeFileSync(__dirname + '/path.txt', 'the binary')`)
  expect(await findElectron(root, 30)).toBe('the binary')
})

test.each([
  ['fails', 'throw new Error("no network")', 30],
  ['hangs', 'setInterval(() => {}, 1000)', 0.2]
])('a download that %s is given up with one line', async (_how, install, seconds) => {
  await expect(findElectron(projectWith(install), seconds)).rejects.toThrow(/^Electron could not be downloaded[^\n]*$/)
})

test('an Electron that cannot start gives way to the browser, in one line', async () => {
  const folder = folderWith()
  writeFileSync(join(folder, 'electron'), '#!/bin/sh\nexit 127\n', { mode: 0o755 })
  const env = {
    ...process.env,
    DISPLAY: 'unused',
    ELECTRON_OVERRIDE_DIST_PATH: folder,
    LIRSCOPE_STATE_DIR: folderWith()
  }
  const child = spawn(process.execPath, [await bundle('src/main/cli.ts')], { env })
  onTestFinished(() => void child.kill())
  const said = text(child.stderr)
  await firstMatch(child.stdout, /^Lirscope is at http:/)
  child.kill()
  expect(await said).toBe('Electron could not start, so Lirscope serves the workbench to a browser instead.\n')
})
