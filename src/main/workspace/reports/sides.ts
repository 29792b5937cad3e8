import type { Sides } from '../../analysis/diff/comparison'
import { compare, type Diff, type Side } from '../../analysis/diff/diff'
import { filterSurvey, type Filter } from '../../analysis/filter'
import type { Source, Survey } from '../../model/survey'
import type { FormatName } from '../../reports/formats'
import { noSuchMethod } from './no-such-method'

/** One side of a comparison, as the user chose it. */
export interface Choice {
  name: string
  source: Source
  /** If only one function or method is meant, its name. */
  func: string | null
}

const HTML_LISTINGS = 50

/** A function that only one side names is meant on both. */
export function compareChoices({ before, after }: Sides<Choice>, filter: Filter): Promise<Diff> {
  const sideOf = ({ name, source, func }: Choice, other: Choice): Side => {
    const survey = filterSurvey(source.survey(), filter)
    const wanted = func ?? other.func
    const chosen = wanted === null ? survey : chooseMethods(survey, wanted)
    if (func !== null && chosen.methods.length === 0) throw noSuchMethod(survey, func, name)
    return { name, survey: chosen, detail: (compilation) => source.detail(compilation), isFunction: func !== null }
  }
  const isFocused = Boolean(filter.method ?? before.func ?? after.func)
  return compare({ before: sideOf(before, after), after: sideOf(after, before) }, isFocused, filter)
}

/** Loads the code that the format will show: that of the methods asked for or, in HTML, of the largest changes. */
export async function loadCodeFor({ comparison, loadCode }: Diff, format: FormatName, focused: boolean): Promise<void> {
  const changed = comparison.methods.filter(({ before, after }) => before && after)
  const wanted = focused ? comparison.methods : changed.slice(0, format === 'html' ? HTML_LISTINGS : 0)
  for (const change of wanted) await loadCode(change)
}

/** The methods of exactly that name or, in dumps that have none, those that it matches as a pattern. */
export function chooseMethods(survey: Survey, name: string): Survey {
  const matching = filterSurvey(survey, { method: name })
  const exact = matching.methods.filter(
    ({ method }) => method.name === name || (method.language !== 'lir' && method.member === name)
  )
  const methods = exact.length > 0 ? exact : matching.methods.filter(({ method }) => method.language !== 'lir')
  return { ...matching, methods, counters: methods.flatMap((entry) => entry.counters) }
}
