import { execFile, spawn, type ChildProcess } from 'node:child_process'
import { subscribe } from 'node:diagnostics_channel'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { DEFAULT_LIMITS } from '../../src/main/model/run'
import { runNative } from '../../src/main/runtime/native'
import { ANSWER, callOf, imageOf, SPIN } from './hand-encoded'
import parentPath from './parent?modulePath'

const runners: ChildProcess[] = []
subscribe('child_process', (message) => runners.push((message as { process: ChildProcess }).process))

const run = (hex: string) => runNative(imageOf(hex), callOf(), DEFAULT_LIMITS)

/** An orphan that has died stays a zombie where nothing reaps it, as in a container. */
function isRunning(pid: number) {
  try {
    process.kill(pid, 0)
    return !(existsSync('/proc/self/stat') && readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z '))
  } catch {
    return false
  }
}

const expectGone = (pid: number) => expect.poll(() => isRunning(pid), { timeout: 20_000 }).toBe(false)

test('one runner serves runs that return or trap, and is replaced after a fault', async () => {
  await run(ANSWER)
  const first = runners.at(-1)!
  await run('41ff5717')
  await run('0f0b')
  expect(runners.at(-1)).toBe(first)
  await expectGone(first.pid!)
  expect(await run(ANSWER)).toMatchObject({ result: '42' })
  expect(runners.at(-1)).not.toBe(first)
})

test('a runner killed during a run gives a plain message', async () => {
  await run(ANSWER)
  const running = run(SPIN)
  runners.at(-1)!.kill('SIGKILL')
  await expect(running).rejects.toMatchObject({ name: 'UserError', message: expect.stringContaining('was killed') })
  expect(await run(ANSWER)).toMatchObject({ result: '42' })
})

test('a runner killed between runs is replaced unnoticed', async () => {
  await run(ANSWER)
  runners.at(-1)!.kill('SIGKILL')
  await once(runners.at(-1)!, 'exit')
  expect(await run(ANSWER)).toMatchObject({ result: '42' })
})

test('cancelling ends the runner', async () => {
  await run(ANSWER)
  await expect(runNative(imageOf(SPIN), callOf(), DEFAULT_LIMITS, AbortSignal.timeout(50))).rejects.toThrow()
  await expectGone(runners.at(-1)!.pid!)
})

test.each(['main', 'worker'])('the idle runner of a %s thread does not hold its process open', async (thread) => {
  const { stdout } = await promisify(execFile)(process.execPath, [parentPath, thread, ANSWER])
  const [pid, , result] = stdout.split('\n')
  expect(result).toBe('42')
  await expectGone(Number(pid))
})

test('a spinning runner dies with its killed parent', async () => {
  const parent = spawn(process.execPath, [parentPath, SPIN])
  const lines = createInterface(parent.stdout)[Symbol.asyncIterator]()
  const pid = Number((await lines.next()).value)
  expect((await lines.next()).value).toBe('ready')
  expect(isRunning(pid)).toBe(true)
  parent.kill('SIGKILL')
  await expectGone(pid)
})
