import type { Compilation } from './compilation'
import type { Problem } from './problem'
import type { Counter, InliningDecision, MethodProfile, TakenTrap } from './profile'
import type { StatisticsTable } from './statistics'

/** All that one file gives, be it a dump, a LIR program or a saved report. Plain data: it crosses threads. */
export interface Contents {
  file: string
  compilations: Compilation[]
  profiles: MethodProfile[]
  counters: Counter[]
  tables: StatisticsTable[]
  decisions: InliningDecision[]
  traps: TakenTrap[]
  problems: Problem[]
}

export function emptyContents(file: string): Contents {
  return { file, compilations: [], profiles: [], counters: [], tables: [], decisions: [], traps: [], problems: [] }
}
