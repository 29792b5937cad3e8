import type { Assembly, Execution, RunOptions } from '../../engine/assembly'
import type { Lap, Sides } from '../../analysis/diff/comparison'
import type { Call } from '../../lir/ir'
import { parseCall } from '../../lir/parser'
import { UserError, type Problem } from '../../model/problem'
import { gatherReport, hasFailed, type Report, type Trial } from '../../reports/report'
import { sourceOf } from './lir-file'
import { lapOf } from './sides'

/** The report describes the first run that failed, or else the last, and lists them all. */
export async function runCalls(
  assembly: Assembly,
  calls: readonly [Call, ...Call[]],
  options: RunOptions,
  problems: readonly Problem[]
): Promise<Report> {
  const trials: Trial[] = []
  let described = await assembly.run(calls[0], options)
  trials.push(trialOf(described))
  for (const call of calls.slice(1)) {
    const execution = await assembly.run(call, options)
    trials.push(trialOf(execution))
    if (!hasFailed(described.run)) described = execution
  }
  return { ...(await reportOf(described, problems)), trials, patches: assembly.patchLog }
}

function trialOf({ run, contents }: Execution): Trial {
  return { run, counters: contents.counters, profiles: contents.profiles }
}

async function reportOf(execution: Execution, problems: readonly Problem[]): Promise<Report> {
  const { run, baseline } = execution
  const report = await gatherReport(sourceOf(execution, problems), {}, true)
  return { ...report, run, trials: [trialOf(execution)], baseline: baseline && (await reportOf(baseline, [])) }
}

export interface Racer {
  /** With counters for `RACE_CATEGORIES`. */
  assembly: Assembly
  func: string
}

/** Runs both on the argument list or, without one, on those of every `; run:` line that calls either. */
export async function race(
  racers: Sides<Racer>,
  argumentList: string | null,
  options: RunOptions
): Promise<Sides<Lap>[]> {
  const lists = argumentList === null ? new Set([racers.before, racers.after].flatMap(argumentListsOf)) : [argumentList]
  const lap = async ({ assembly, func }: Racer, list: string): Promise<Lap> => {
    const { run, contents } = await assembly.run(parseCall(assembly.program, `${func}(${list})`), options)
    return lapOf(run, contents.counters)
  }
  const races: Sides<Lap>[] = []
  for (const list of lists) races.push({ before: await lap(racers.before, list), after: await lap(racers.after, list) })
  if (races.length === 0) throw new UserError('No "; run:" line calls either function. Give the arguments.')
  return races
}

function argumentListsOf({ assembly, func }: Racer): string[] {
  const calls = assembly.program.runs.map(({ call }) => call).filter((call) => call.func === func)
  if (calls.length === 0 && assembly.program.functions.get(func)?.signature.parameters.length === 0) return ['']
  return calls.map(({ text }) => text.slice(text.indexOf('(') + 1, text.lastIndexOf(')')))
}
