import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { UserError } from '../model/problem'
import { PACKAGE_ROOT } from '../paths'
import { onStopSignal } from './stop-signals'

const DOWNLOAD_SECONDS = 90
/** A failure this early is a missing library, display or sandbox, and not something that happened in the window. */
const STARTUP_SECONDS = 10

/** Bare `lirscope`: the desktop window or, failing that, the same workbench for a browser. Gives the exit status. */
export async function launch(paths: readonly string[]): Promise<number> {
  try {
    if (!hasDisplay()) throw new UserError('There is no display')
    return await runElectron(await findElectron(PACKAGE_ROOT, DOWNLOAD_SECONDS), paths)
  } catch (error) {
    if (!(error instanceof UserError)) throw error
    process.stderr.write(`${error.message}, so Lirscope serves the workbench to a browser instead.\n`)
  }
  const { serve } = await import('./browser/serve')
  await serve(paths)
  return 0
}

function hasDisplay(): boolean {
  const { DISPLAY, WAYLAND_DISPLAY } = process.env
  return process.platform === 'darwin' || process.platform === 'win32' || Boolean(DISPLAY || WAYLAND_DISPLAY)
}

/** Electron's package downloads its binary when first required, with no time limit, so that step is taken here. */
export async function findElectron(packageRoot: string, downloadSeconds: number): Promise<string> {
  const load = createRequire(join(packageRoot, 'package.json'))
  const folder = orRefuse('Electron is not installed', () => dirname(load.resolve('electron')))
  const downloaded = existsSync(join(folder, 'path.txt')) && existsSync(join(folder, 'dist'))
  if (!downloaded && !process.env['ELECTRON_OVERRIDE_DIST_PATH']) {
    if (process.stderr.isTTY) process.stderr.write('Downloading Electron, once…\n')
    const installer = join(folder, 'install.js')
    await promisify(execFile)(process.execPath, [installer], {
      timeout: downloadSeconds * 1000,
      killSignal: 'SIGKILL'
    }).catch(() => {
      throw new UserError(`Electron could not be downloaded (node "${installer}" tries with no time limit)`)
    })
  }
  return orRefuse('Electron is not installed whole', () => load('electron') as string)
}

function orRefuse(reason: string, work: () => string): string {
  try {
    return work()
  } catch {
    throw new UserError(reason)
  }
}

async function runElectron(binary: string, paths: readonly string[]): Promise<number> {
  // Chromium refuses to start its sandbox as root.
  const switches = process.getuid?.() === 0 ? ['--no-sandbox'] : []
  const started = Date.now()
  const child = spawn(binary, [...switches, PACKAGE_ROOT, ...paths.map((path) => resolve(path))], {
    stdio: 'inherit',
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined }
  })
  const stopForwarding = onStopSignal(() => child.kill())
  const [status, signal] = (await once(child, 'exit').catch(() => [1, null])) as [number | null, string | null]
  stopForwarding()

  const stopped = child.killed || signal === 'SIGKILL' || signal === 'SIGTERM'
  if (status !== 0 && !stopped && Date.now() - started < STARTUP_SECONDS * 1000) {
    throw new UserError('Electron could not start')
  }
  return status ?? 1
}
