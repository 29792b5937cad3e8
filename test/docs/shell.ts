import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { folderWith } from '../support/dumps.ts'
import { commandsIn, type Sample } from './manual.ts'

/** These set up or check the project itself, as `.ci/run` and test/install do. */
const PROJECT_COMMAND = /^(\w+=\S+ )*(npm|git|cd|\.ci\/run)\b/
/** How `serve`, the bare command and `--watch` say that they have started. */
const WAITING = /^Lirscope is at |Watching for changes/m

/** A folder with what the manual takes for granted: the `resources` of a checkout, and the reader's own `dumps`. */
export function readersFolder() {
  const folder = folderWith()
  cpSync('resources', join(folder, 'resources'), { recursive: true })
  cpSync('resources/sample-dump', join(folder, 'dumps'), { recursive: true })
  return folder
}

/**
 * Runs each command in a shell. It must exit 0, or as its comment says (`# exits 1`). If the sample shows its output,
 * each line of that must be printed, but for spacing and what `…` stands for.
 */
export async function expectSampleToRun(sample: Sample, cli: string, cwd: string) {
  const bin = folderWith()
  writeFileSync(join(bin, 'lirscope'), `#!/bin/sh\nexec '${process.execPath}' '${cli}' "$@"\n`, { mode: 0o755 })
  const PATH = bin + delimiter + process.env.PATH
  const env = { ...process.env, PATH, LIRSCOPE_STATE_DIR: folderWith(), DISPLAY: '', WAYLAND_DISPLAY: '' }

  let printed = ''
  for (const command of commandsIn(sample).filter((line) => !PROJECT_COMMAND.test(line))) {
    const { status, output } = await execute(command.replace(/^(npx lirscope|node out\/main\/cli\.js)/, 'lirscope'), {
      cwd,
      env
    })
    expect(status, `${command}\n${output}`).toBe(Number(/# exits (\d)/.exec(command)?.[1] ?? 0))
    printed += output
  }
  const squeeze = (text: string) => text.replaceAll(/\s+/g, ' ').trim()
  const shown = (sample.output ?? '').split(/\n|…/).map(squeeze)
  expect(
    shown.filter((piece) => !squeeze(printed).includes(piece)),
    printed
  ).toEqual([])
}

/** A command that goes on until it is interrupted has succeeded once it says so. */
async function execute(command: string, options: object) {
  const shell = spawn('sh', ['-c', command], { ...options, detached: true, stdio: ['ignore', 'pipe', 'pipe'] })
  const closed = once(shell, 'close')
  const stop = () => void (shell.exitCode === null && !shell.signalCode && process.kill(-shell.pid!, 'SIGKILL'))
  onTestFinished(stop)
  let [output, waiting] = ['', false]
  for (const stream of [shell.stdout, shell.stderr]) {
    stream.setEncoding('utf8').on('data', (chunk) => {
      output += chunk
      if (!waiting && (waiting = WAITING.test(output))) stop()
    })
  }
  const [status] = await closed
  return { status: waiting ? 0 : status, output }
}
