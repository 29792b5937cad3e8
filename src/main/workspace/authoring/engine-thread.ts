import type { Notice } from '../events'
import type { EngineSession, SessionMethod } from './engine-session'
import type { Engine } from './engine-worker'
import workerPath from './engine-worker?modulePath'
import { WorkerThread } from '../worker-thread'

type Answer<Method extends SessionMethod> = Promise<Awaited<ReturnType<EngineSession[Method]>>>

/** The thread that assembles and runs. It has an `EngineSession` for each document. */
export class EngineThread extends WorkerThread<Engine> {
  constructor(notify: (notice: Notice) => void) {
    super(workerPath, 'engine', notify)
  }

  call<Method extends SessionMethod>(
    documentId: string,
    method: Method,
    ...args: Parameters<EngineSession[Method]>
  ): Answer<Method> {
    return this.remote.callSession(documentId, method, args) as Answer<Method>
  }
}
