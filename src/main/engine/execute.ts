import { interpret } from '../lir/interpreter/interpret'
import type { Call } from '../lir/ir'
import { checkExpectation, type Outcome } from '../lir/outcome'
import { UserError } from '../model/problem'
import { DEFAULT_LIMITS, type Executor, type RunResult, type Trap } from '../model/run'
import { CAN_RUN_NATIVELY, runNative } from '../runtime/native'
import type { RunOptions } from './assembly'
import type { Build } from './build'
import { readNativeRun, type Readings } from './readings'
import { Recorder } from './recorder'
import { describeStop, findEarlyExits } from './stops'

export interface Executed {
  build: Build
  run: RunResult
  readings: Readings
}

export const DEFAULT_EXECUTOR: Executor = CAN_RUN_NATIVELY ? 'native' : 'interpreter'

export async function execute(build: Build, call: Call, options: RunOptions): Promise<Executed> {
  const { program, instruments } = build.context
  const { timeoutSeconds = DEFAULT_LIMITS.timeoutSeconds, heapBytes = DEFAULT_LIMITS.heapBytes, signal } = options
  const limits = { timeoutSeconds, heapBytes }
  const executor: Executor = options.executor ?? DEFAULT_EXECUTOR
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
    const { stop } = outcome
    const readings = { ...readNativeRun(build.linker, outcome), earlyExits: stop && findEarlyExits(build, stop) }
    return finish(outcome, stop && describeStop(build, stop), readings)
  }
  if (build.patcher.hasPatchedCode) {
    throw new UserError('The interpreter runs LIR, not the patched machine code. Run natively, or undo the patches.')
  }
  const recorder = new Recorder(build.linker, instruments)
  const outcome = await interpret(program, call, limits, recorder, signal)
  return finish(outcome, outcome.trap, recorder.readings)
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
