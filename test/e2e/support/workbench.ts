import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { _electron, chromium, type Page } from 'playwright-core'
import { expect } from 'vitest'
import { ROOT } from './build.ts'

export const CLI = join(ROOT, 'out/main/cli.js')

export const OFFLINE = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic'
]
const PATIENCE = 30_000

interface Options {
  paths?: string[]
  /** Pass an earlier launch's to restart it. */
  stateFolder?: string
  size?: { width: number; height: number }
}

/** A folder that lasts as long as the suite's run. */
export function temporaryFolder() {
  return mkdtempSync(join(process.env.LIRSCOPE_SCRATCH!, 'test-'))
}

/** Real Electron on the built app. Needs a display. */
export async function launchDesktop({ paths = [], stateFolder = temporaryFolder(), size }: Options = {}) {
  const app = await _electron.launch({
    args: [ROOT, ...paths, ...OFFLINE],
    chromiumSandbox: process.getuid?.() !== 0,
    env: { ...process.env, LIRSCOPE_STATE_DIR: stateFolder }
  })
  const page = await app.firstWindow()
  return {
    ...(await drive(page, size)),
    app,
    stateFolder,
    close: () => app.close(),
    /** Makes the native dialogs answer with these paths. */
    answerDialogs: (...filePaths: string[]) =>
      app.evaluate(({ dialog }, filePaths) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths })
        dialog.showSaveDialog = async () => ({ canceled: false, filePath: filePaths[0] })
      }, filePaths)
  }
}

/** `lirscope serve`, or the command given, and Chromium on the address that it prints. */
export async function launchBrowser(
  { paths = [], stateFolder = temporaryFolder(), size }: Options = {},
  command = ['serve']
) {
  const server = spawn(process.execPath, [CLI, ...command, ...paths], {
    env: { ...process.env, LIRSCOPE_STATE_DIR: stateFolder, DISPLAY: '', WAYLAND_DISPLAY: '' }
  })
  let errorOutput = ''
  server.stderr.on('data', (chunk) => (errorOutput += chunk))
  const exited = once(server, 'exit')
  const [line] = await Promise.race([once(createInterface(server.stdout), 'line'), exited])
  const url = /http:\S+/.exec(line)?.[0]
  if (!url) throw new Error(`The server printed no address. ${errorOutput}`)
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium', args: OFFLINE })
  const close = async () => {
    await browser.close()
    server.kill()
    await exited
  }
  try {
    const page = await browser.newPage()
    await page.goto(url)
    return { ...(await drive(page, size)), url, server, stateFolder, errorOutput: () => errorOutput, close }
  } catch (error) {
    await close()
    throw error
  }
}

/** What a test does in either host. */
export async function drive(page: Page, size = { width: 1280, height: 800 }) {
  const errors: string[] = []
  page.on('pageerror', (error) => errors.push(error.message))
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()))
  page.setDefaultTimeout(PATIENCE)
  await page.setViewportSize(size)
  await page.locator('[data-pane]').first().waitFor()

  return {
    page,
    /** Uncaught exceptions and console errors so far. */
    errors,
    pane: (id: string) => page.locator(`[data-pane="${id}"]`),
    /** The titles of the panes that are in front. */
    frontPanes: () => page.locator('.dv-active-tab').allInnerTexts(),
    /** Runs the first command in the palette that has these words, such as `View: Passes`. */
    async command(words: string) {
      await page.keyboard.press('ControlOrMeta+Shift+P')
      await page.getByRole('combobox', { name: 'Type a command' }).fill(words)
      await page.locator('dialog').getByRole('option').first().click()
    },
    /** Saves `out/screenshots/NAME.png`. */
    async screenshot(name: string) {
      mkdirSync(join(ROOT, 'out/screenshots'), { recursive: true })
      await page.screenshot({ path: join(ROOT, 'out/screenshots', `${name}.png`) })
    }
  }
}

export type Driver = Awaited<ReturnType<typeof drive>>

/** `expect.poll`, with the patience that a window needs on a busy machine. */
export function eventually<Value>(read: () => Value) {
  return expect.poll(read, { timeout: PATIENCE })
}
