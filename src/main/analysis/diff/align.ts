import { diffArrays } from 'diff'
import type { Sides } from './comparison'

/** The search costs the square of the edits, so past this many the sequences are just laid side by side. */
const MAX_EDITS = 3000

/** Lines up two sequences, as rows of indices into them. A row with one side is a removal or an addition. */
export function align(before: string[], after: string[]): Sides<number | null>[] {
  const parts = diffArrays(before, after, { maxEditLength: MAX_EDITS }) ?? [
    { count: before.length, added: false, removed: true },
    { count: after.length, added: true, removed: false }
  ]
  let old = 0
  let fresh = 0
  return parts.flatMap(({ count, added, removed }) =>
    Array.from({ length: count }, () => ({ before: added ? null : old++, after: removed ? null : fresh++ }))
  )
}
