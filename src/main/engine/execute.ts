import { lineOf } from '../compiler/phases'
import { interpret } from '../lir/interpreter/interpret'
import type { Call } from '../lir/ir'
import { checkExpectation, type Outcome } from '../lir/outcome'
import { UserError } from '../model/problem'
import { DEFAULT_LIMITS, type Executor, type RunResult, type Trap } from '../model/run'
import { CAN_RUN_NATIVELY, runNative, type Stop } from '../runtime/native'
import type { RunOptions } from './assembly'
import type { Build } from './build'
import { readNativeRun, type Readings } from './readings'
import { Recorder } from './recorder'

export interface Executed {
  build: Build
  run: RunResult
  readings: Readings
}

export async function execute(build: Build, call: Call, options: RunOptions): Promise<Executed> {
  const { program, instruments } = build.context
  const { timeoutSeconds = DEFAULT_LIMITS.timeoutSeconds, heapBytes = DEFAULT_LIMITS.heapBytes, signal } = options
  const limits = { timeoutSeconds, heapBytes }
  const executor: Executor = options.executor ?? (CAN_RUN_NATIVELY ? 'native' : 'interpreter')
  const finish = (outcome: Outcome, trap: Trap | null, readings: Readings): Executed => {
    const { result, seconds } = outcome
    const expectation = checkExpectation(program, call, outcome, trap !== null)
    return {
      build,
      readings,
      run: { call: call.text, result, trap, seconds, executor, expectation, takenBranches: null }
    }
  }

  if (executor === 'native') {
    const outcome = await runNative(build.image, call, limits, signal)
    return finish(outcome, outcome.stop && locate(build, outcome.stop), readNativeRun(build.linker, outcome))
  }
  if (build.patcher.hasPatchedCode) {
    throw new UserError('The interpreter runs LIR, not the patched machine code. Run natively, or undo the patches.')
  }
  const recorder = new Recorder(build.linker, instruments)
  const outcome = await interpret(program, call, limits, recorder, signal)
  return finish(outcome, outcome.trap, recorder.readings)
}

function locate({ linker, context }: Build, { kind, offset }: Stop): Trap {
  // A return address lies just after the call that it belongs to.
  const at = offset === null ? -1 : kind === 'trap' ? offset - 1 : offset
  const placement = [...linker.placements.values()].findLast(({ start }) => start <= at)
  const span = placement?.emitted.spans.find(({ end }) => at - placement.start < end)
  return {
    kind: kind === 'trap' ? (span?.trapKind ?? kind) : kind,
    line: span ? lineOf(context.program, span.source) : null
  }
}

/** The counts of one run. */
export function edgeCountsOf({ build, readings }: Executed): Map<string, Map<string, number>> {
  return new Map(
    Array.from(build.linker.placements, ([name, { emitted }]) => {
      const { edgeCounts } = readings.byFunction.get(name)!
      return [name, new Map(emitted.probes.edgeNames.map((edge, number) => [edge, edgeCounts[number]]))]
    })
  )
}
