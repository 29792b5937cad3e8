import { sumBy } from '../../analysis/collections'
import type { Column } from '../outline/outline'

export const GAP = '  '

/** Text at the end of a row stays there only if no column of text must wrap at less than this. */
const FAIR_WIDTH = 40
/** Columns are dropped rather than wrap text at less than this. */
const LEAST_WIDTH = 24
/** In a file, a longer cell pushes its own row out of line, rather than widening all rows. */
const MAX_UNBOUNDED_WIDTH = 80

export interface Fit {
  /** Of the first columns, which stand side by side. */
  widths: number[]
  /** The indices of the columns of text that go beneath their row. */
  beneath: number[]
  dropped: number[]
}

/**
 * Fits columns into a width. First long text wraps; then the text at the end of a row moves beneath it; then columns
 * are dropped from the right.
 * @param lengths That of each column's longest cell.
 * @param essential How many of the first columns are never dropped.
 */
export function fitColumns(columns: Column[], lengths: number[], width: number, essential: number): Fit {
  const fit: Fit = { widths: [], beneath: [], dropped: [] }
  if (width === Infinity) return { ...fit, widths: lengths.map((length) => Math.min(length, MAX_UNBOUNDED_WIDTH)) }

  const isText = (at: number): boolean => columns[at].kind === 'text'
  let kept = columns.length
  const widthsUnder = (cap: number): number[] =>
    lengths.slice(0, kept).map((length, at) => (isText(at) ? Math.min(length, cap) : length))
  const fitsUnder = (cap: number): boolean => sumBy(widthsUnder(cap), (each) => GAP.length + each) <= width
  // "Before" follows "After" down, so that the two can be read together.
  const follows = (at: number): boolean => fit.beneath.length > 0 && isText(at) && lengths[at] > LEAST_WIDTH

  while (kept > 1 && isText(kept - 1) && (!fitsUnder(FAIR_WIDTH) || follows(kept - 1))) fit.beneath.unshift(--kept)
  while (kept > essential && !fitsUnder(LEAST_WIDTH)) fit.dropped.unshift(--kept)
  let cap = width
  while (cap > LEAST_WIDTH / 4 && !fitsUnder(cap)) cap--
  return { ...fit, widths: widthsUnder(cap) }
}

export function longest(texts: readonly string[]): number {
  return texts.reduce((most, { length }) => Math.max(most, length), 0)
}
