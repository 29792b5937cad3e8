import { measure, type Measurements } from '../analysis/measure'
import type { Context } from '../compiler/context'
import { runPasses } from '../compiler/passes'
import { graphPhase, printNode, sourcePhase } from '../compiler/phases'
import type { Func } from '../lir/ir'
import type { Phase } from '../model/compilation'
import { emitFunction, type FunctionCode } from '../x64/emit/emit'

export interface Compiled {
  emitted: FunctionCode
  measurements: Measurements
}

/** How many sets of instruments are kept: the one in use, none, and the one before. */
const KEPT_VARIANTS = 3

/** Compiles each function once for each set of instruments. The parser makes a new `Func` whenever its code can differ. */
export class CodeCache {
  private readonly variants = new Map<string, WeakMap<Func, Compiled>>()

  /** In source order. */
  compileProgram(context: Context): Compiled[] {
    const cache = context.training ? new WeakMap<Func, Compiled>() : this.variant(context)
    const functions = [...context.program.functions.values()]
    const changed = functions.filter((func) => !cache.has(func))
    // The one function that an edit changed is the one on screen.
    const isShown = changed.length === 1 && functions.length > 1
    for (const func of changed) cache.set(func, compile(func, context, isShown))
    return functions.map((func) => cache.get(func)!)
  }

  private variant({ instruments, countFallThroughs, isPatched }: Context): WeakMap<Func, Compiled> {
    const { count, snippetCounters, edgeCounters, methodProfiles, typeWidth, methodWidth } = instruments
    const key = [
      count.length,
      snippetCounters,
      edgeCounters,
      methodProfiles && [typeWidth, methodWidth],
      countFallThroughs,
      count.length > 0 && isPatched
    ].join()
    const cache = this.variants.get(key) ?? new WeakMap()
    this.variants.delete(key)
    this.variants.set(key, cache)
    if (this.variants.size > KEPT_VARIANTS) this.variants.delete(this.variants.keys().next().value!)
    return cache
  }
}

const printedSpans = new WeakMap<FunctionCode, FunctionCode['spans']>()

function compile(func: Func, context: Context, withText: boolean): Compiled {
  const emitted = emit(func, context, withText)
  const measurements = measure({ ...emitted, architecture: 'x64', heat: null })
  if (withText) printedSpans.set(emitted, emitted.spans)
  // Spans outweigh all else that is kept. Where nothing counts, only a patch or a trap will ask for them.
  else if (emitted.counters.length + emitted.probes.edgeNames.length + emitted.probes.cellCount === 0)
    Object.defineProperty(emitted, 'spans', { get: () => printSpans(emitted, context) })
  return { emitted, measurements }
}

function emit(func: Func, context: Context, withText: boolean): FunctionCode {
  const { graph, probes } = runPasses(func, context)
  return emitFunction(graph, context, probes, withText ? (node) => printNode(graph, node) : undefined)
}

// Text is wanted for few functions and costs more than compiling them, so these compile again rather than keep it.

export function printPhases(func: Func, context: Context): Phase[] {
  const phases = [sourcePhase(context.program, func)]
  runPasses(func, context, (pass, graph) => phases.push(graphPhase(context.program, pass, graph)))
  return phases
}

export function printSpans(emitted: FunctionCode, context: Context): FunctionCode['spans'] {
  if (!printedSpans.has(emitted)) printedSpans.set(emitted, emit(emitted.func, context, true).spans)
  return printedSpans.get(emitted)!
}
