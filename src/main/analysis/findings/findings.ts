import type { MethodEntry, Survey } from '../../model/survey'
import { compareText } from '../collections'
import { isLibraryCode, type Filter } from '../filter'
import { findCompilation, type Selection } from '../selection'
import type { Finding, RuleId } from './finding'
import { RULES } from './rules'

export interface Findings {
  /** The most important first. */
  findings: Finding[]
  /** How many more the rules found. */
  omitted: number
}

/** So that the list stays short, and no rule crowds out the others. */
const MOST_PER_RULE = 4

const RULE_IDS = Object.keys(RULES) as RuleId[]

/** Joining keeps the entries of classes that did not change, so a live update judges only the others. */
const known = new WeakMap<MethodEntry, readonly Finding[]>()

/** The user's own methods come before those of the VM's libraries, and within each the higher score. */
export function findingsOf({ methods }: Survey, { hideLibraries }: Pick<Filter, 'hideLibraries'> = {}): Findings {
  const hasCode = methods.some(({ compilations }) => compilations.length > 0)
  const own: Finding[] = []
  const ofLibraries: Finding[] = []
  for (const entry of methods) {
    const isLibrary = isLibraryCode(entry.method)
    // A VM prints the profiles of all that it ran, its own compiler too, whichever code was asked for.
    if (isLibrary && (hideLibraries || (hasCode && entry.compilations.length === 0))) continue
    let found = known.get(entry)
    if (!found) known.set(entry, (found = judge(entry)))
    for (const finding of found) (isLibrary ? ofLibraries : own).push(finding)
  }
  const listed = new Map<RuleId, number>()
  const findings = [...own.sort(byRank), ...ofLibraries.sort(byRank)].filter(({ rule }) => {
    const earlier = listed.get(rule) ?? 0
    listed.set(rule, earlier + 1)
    return earlier < MOST_PER_RULE
  })
  return { findings, omitted: own.length + ofLibraries.length - findings.length }
}

function byRank(a: Finding, b: Finding): number {
  return b.score - a.score || (b.figures.share ?? 0) - (a.figures.share ?? 0) || compareText(a.methodKey, b.methodKey)
}

function judge(entry: MethodEntry): Finding[] {
  const { compilations, method, key: methodKey, run } = entry
  const index = compilations.length > 1 ? findCompilation(compilations, null) : 0
  const code = compilations.at(index)
  return RULE_IDS.flatMap((rule) => {
    const { title, advice, importance, find } = RULES[rule]
    return find({ entry, code }).map(({ excess, text, figures, origin: { file, line }, selection }) => ({
      ...{ rule, title, advice, method: method.name, methodKey, run },
      ...{ place: placeOf(selection), file, line, evidence: text, figures, selection },
      score: Number((importance * (1 + Math.log10(excess))).toFixed(2)),
      compilation: code ? { index, compiler: code.compiler, compileId: code.compileId, osrBci: code.osrBci } : null
    }))
  })
}

function placeOf(selection: Selection | null): string {
  if (selection?.kind === 'site') return `bci ${selection.at}`
  if (selection?.kind === 'line') return `line ${selection.line}`
  return selection?.kind === 'block' ? `block ${selection.name}` : ''
}
