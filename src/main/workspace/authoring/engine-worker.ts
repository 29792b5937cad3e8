import { checkCategories } from '../../engine/assembler'
import { DEFAULT_EXECUTOR } from '../../engine/execute'
import { EngineSession, type SessionMethod } from './engine-session'
import { expose } from '../worker-thread'

const sessions = new Map<string, EngineSession>()

const engine = {
  callSession(documentId: string, method: SessionMethod, args: unknown[]): unknown {
    const session = sessions.get(documentId) ?? new EngineSession()
    sessions.set(documentId, session)
    return Reflect.apply(session[method], session, args)
  },

  checkCategories,

  canRunNatively: (): boolean => DEFAULT_EXECUTOR === 'native',

  forget(documentId: string): void {
    sessions.get(documentId)?.cancel()
    sessions.delete(documentId)
  }
}

export type Engine = typeof engine

expose(engine)
