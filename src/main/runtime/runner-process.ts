// The entry of the child process that runs generated code. Its main thread only loads, keeps time and listens.

import { UserError } from '../model/problem'
import { Machine } from './machine'
import { openPosix } from './posix'
import type { Job, Reply } from './protocol'
import type { System } from './system'
import { openWindows } from './windows'

function openSystem(): System {
  if (process.platform === 'win32') return openWindows()
  return openPosix(process.platform === 'darwin' ? 'darwin' : 'linux')
}

async function answer(machine: Promise<Machine>, job: Job): Promise<Reply> {
  try {
    return { outcome: await (await machine).run(job) }
  } catch (error) {
    return { error: (error as Error).message, isUserError: error instanceof UserError }
  }
}

/** `process.exit` would wait for the code thread. */
function die(): void {
  process.kill(process.pid, 'SIGKILL')
}

process.once('disconnect', die)
process.once('message', (stubs: Uint8Array) => {
  const machine = Machine.start(openSystem(), stubs)
  // A failure to start is told in answer to the first job.
  machine.catch(() => {})
  process.on('message', async (job: Job) => {
    process.send!(await answer(machine, job), (error: Error | null) => error && die())
  })
})
