import { Assembler } from '../../engine/assembler'
import type { Assembly, Described, Execution } from '../../engine/assembly'
import type { Call, Program } from '../../lir/ir'
import { parseCall } from '../../lir/parser'
import type { CompilationDetail } from '../../model/compilation'
import type { Contents } from '../../model/contents'
import type { Patch, PatchOffer, PatchRecord } from '../../model/patch'
import { UserError, type Problem } from '../../model/problem'
import type { Executor, Instruments } from '../../model/run'
import { describeLine, lineCosts, type LineCode, type LineCost } from './line-costs'
import { outline, type Outline } from './outline'
import { bytesByFunction, reportOn, type RunReport } from './run-report'

/** All that an assembly depends on. Each request brings it, so a restarted worker needs no other state. */
export interface BuildInput {
  /** Grows with each change of the rest. */
  revision: number
  file: string
  text: string
  instruments: Instruments
  patches: Patch[]
}

export interface Assembled {
  problems: Problem[]
  /** Null if the text has errors. */
  result: { contents: Contents; outline: Outline; patchLog: PatchRecord[] } | null
}

export interface RunRequest {
  /** The line number of a `; run:` line, or a call such as `gcd(4, 6)`. */
  target: number | string
  executor?: Executor
  timeoutSeconds?: number
  pgo?: boolean
}

/** What the engine keeps for one document: the last good assembly, and its last run. */
export class EngineSession {
  private readonly assembler = new Assembler()
  /** Sizes are taken without instruments, which would also lengthen branches and move padding. */
  private readonly plainAssembler = new Assembler()
  private good: { revision: number; assembly: Assembly; execution?: Execution } | null = null
  private running: AbortController | null = null

  assemble({ revision, file, text, instruments, patches }: BuildInput): Assembled {
    const { assembly, problems } = this.assembler.assemble(file, text, { instruments, patches })
    if (!assembly) return { problems, result: null }
    this.good = { revision, assembly }
    const { contents, program, patchLog } = assembly
    return { problems, result: { contents, outline: outline(program), patchLog } }
  }

  /** Null for a function that a newer text no longer has. */
  detail(input: BuildInput, func: string): CompilationDetail | null {
    return this.latest(input).assembly.program.functions.has(func) ? this.shown(input).detail(func) : null
  }

  lineCosts(input: BuildInput, first: number, last: number): LineCost[] {
    return lineCosts(this.latest(input).assembly.program, this.shown(input), first, last)
  }

  describeLine(input: BuildInput, line: number): LineCode | null {
    return describeLine(this.latest(input).assembly.program, this.shown(input), line)
  }

  sizes({ file, text, patches }: BuildInput): Map<string, number> {
    const { assembly } = this.plainAssembler.assemble(file, text, { patches })
    return assembly ? bytesByFunction(assembly.contents) : new Map()
  }

  offerPatches(input: BuildInput, func: string, offset: number): PatchOffer {
    const { assembly, execution } = this.latest(input)
    if (execution?.baseline) throw new UserError('This code was recompiled with a profile. Run it plainly to patch it.')
    return assembly.offerPatches(func, offset)
  }

  /** Null if the run was cancelled, as a later run does to an earlier one. */
  async run(
    input: BuildInput,
    { target, ...options }: RunRequest
  ): Promise<{ contents: Contents; report: RunReport } | null> {
    const good = this.latest(input)
    const call = callOf(good.assembly.program, target)
    this.cancel()
    const { signal } = (this.running = new AbortController())
    try {
      good.execution = await good.assembly.run(call, { ...options, signal, keepEdgeCounts: true })
      return { contents: good.execution.contents, report: reportOn(good.execution) }
    } catch (error) {
      if (signal.aborted) return null
      throw error
    }
  }

  cancel(): void {
    this.running?.abort()
  }

  private shown(input: BuildInput): Described {
    const { execution, assembly } = this.latest(input)
    return execution ?? assembly
  }

  private latest(input: BuildInput): NonNullable<EngineSession['good']> {
    if (!this.good || this.good.revision < input.revision) this.assemble(input)
    if (!this.good) throw new UserError(`${input.file} has errors.`)
    return this.good
  }
}

export type SessionMethod = keyof EngineSession

function callOf(program: Program, target: number | string): Call {
  if (typeof target === 'string') return parseCall(program, target)
  const run = program.runs.find(({ line }) => line === target)
  if (!run) throw new UserError(`Line ${target} is not a "; run:" line.`)
  return run.call
}
