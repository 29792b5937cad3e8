// Runs the machine code in its last argument, and prints a line each: its runner's pid, `ready`, and the outcome.
// Given `worker` too, it does so from a worker thread.

import type { ChildProcess } from 'node:child_process'
import { subscribe } from 'node:diagnostics_channel'
import { isMainThread, Worker } from 'node:worker_threads'
import { DEFAULT_LIMITS } from '../../src/main/model/run'
import { runNative } from '../../src/main/runtime/native'
import { callOf, imageOf } from './hand-encoded'

const hex = process.argv.at(-1)!

if (isMainThread && process.argv.includes('worker')) {
  new Worker(new URL(import.meta.url), { argv: [hex] })
} else {
  subscribe('child_process', (message) => {
    const child = (message as { process: ChildProcess }).process
    child.once('spawn', () => console.log(child.pid))
  })
  // A first run proves the runner ready, so the second is under way by the time that `ready` is read.
  await runNative(imageOf('c3'), callOf(), DEFAULT_LIMITS)
  const running = runNative(imageOf(hex), callOf(), { ...DEFAULT_LIMITS, timeoutSeconds: 120 })
  console.log('ready')
  const { result, stop } = await running
  console.log(result ?? stop?.kind)
}
