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
    return Array.from(context.program.functions.values(), (func) => {
      if (!cache.has(func)) cache.set(func, compile(func, context))
      return cache.get(func)!
    })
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

function compile(func: Func, context: Context): Compiled {
  const { graph, probes } = runPasses(func, context)
  const emitted = emitFunction(graph, context, probes)
  return { emitted, measurements: measure({ ...emitted, architecture: 'x64', heat: null }) }
}

// Text is wanted for few functions and costs more than compiling them, so these compile again rather than keep it.

export function printPhases(func: Func, context: Context): Phase[] {
  const phases = [sourcePhase(context.program, func)]
  runPasses(func, context, (pass, graph) => phases.push(graphPhase(context.program, pass, graph)))
  return phases
}

const printedSpans = new WeakMap<FunctionCode, FunctionCode['spans']>()

export function printSpans(emitted: FunctionCode, context: Context): FunctionCode['spans'] {
  if (!printedSpans.has(emitted)) {
    const { graph, probes } = runPasses(emitted.func, context)
    printedSpans.set(emitted, emitFunction(graph, context, probes, (node) => printNode(graph, node)).spans)
  }
  return printedSpans.get(emitted)!
}
