import type { MethodEntry, Source } from '../model/survey'
import { isLiftable } from './graal-method'
import { lift, type Coverage } from './lift'

/** Lifts every compilation of these methods, and tells how many ops translate and which do not. */
export async function describeCoverage(source: Source, entries: readonly MethodEntry[]): Promise<string> {
  const all: Coverage[] = []
  for (const entry of entries) {
    for (const compilation of entry.compilations.filter(isLiftable))
      all.push((await lift(source, entry, compilation)).coverage)
  }
  const total = (count: (each: Coverage) => number): number => all.reduce((sum, each) => sum + count(each), 0)
  const ops = total((each) => each.ops)
  const gaps = all.flatMap((each) => each.untranslated)
  const counts = new Map<string, number>()
  for (const { name, reason } of gaps) {
    const kind = `${name} ${reason.replace(/^calls \S+\(.*\),/, 'calls a method').replace(/an instance of .*/, 'an object')}`
    counts.set(kind, (counts.get(kind) ?? 0) + 1)
  }
  const figure = (count: number): string => count.toLocaleString('en-US')
  const share = (count: number): string => `${((100 * count) / Math.max(ops, 1)).toFixed(1)} %`
  const rows = [...counts]
    .sort(([a, many], [b, more]) => more - many || a.localeCompare(b))
    .map(([kind, count]) => `${figure(count).padStart(8)} ${share(count).padStart(7)}  ${kind}`)
  return [
    `${figure(ops - gaps.length)} of ${figure(ops)} ops translate (${share(ops - gaps.length)}).`,
    `${figure(total((each) => Number(each.untranslated.length === 0)))} of ${figure(all.length)} compilations translate whole.`,
    `${figure(total((each) => each.leftOut))} more ops are left out: inline allocation, write barriers and exception handlers.`,
    ...(rows.length > 0 ? ['', 'Ops that become traps:', ...rows] : []),
    ''
  ].join('\n')
}
