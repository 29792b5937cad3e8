import type { Register } from '../../lir/ir'
import { NOWHERE, type Location } from '../machine'
import { NEVER } from './timeline'

/** Searches for a conflict give up after this many steps and report one, which costs a split but bounds the time. */
const MAX_SEARCH_STEPS = 64

/** The index of the first element that is not below `value`. */
export function lowerBound(sorted: readonly number[], value: number): number {
  let low = 0
  let high = sorted.length
  while (low < high) {
    const middle = (low + high) >> 1
    if (sorted[middle] < value) low = middle + 1
    else high = middle
  }
  return low
}

/** When a virtual register holds a value that is still needed, and where it is used. All lists are in order. */
export class Lifetime {
  /** Each range runs from its start up to, but not including, its end. */
  readonly starts: number[] = []
  readonly ends: number[] = []
  /** Reads and writes. */
  readonly uses: number[] = []
  /** Those of them that cannot be made in a slot. */
  readonly registerUses: number[] = []
  /** For each use, the frequencies of those before it added up; then those of all. */
  readonly weights: number[] = [0]
  /** Where a calling convention or an instruction wants it. */
  hint: Location = NOWHERE
  /** What it is first moved to. */
  partner: Lifetime | null = null
  /** Where it was last put in a register. */
  lastRegister: Location = NOWHERE
  slot: Location = NOWHERE
  first: Interval | null = null

  constructor(readonly register: Register) {}

  /** The index of the first range that ends after `position`. */
  rangeAt(position: number): number {
    return lowerBound(this.ends, position + 1)
  }

  weightBetween(start: number, end: number): number {
    return this.weights[lowerBound(this.uses, end)] - this.weights[lowerBound(this.uses, start)]
  }
}

/** A stretch of a lifetime with one location. It starts and ends inside ranges, and shares the lifetime's lists. */
export class Interval {
  /** A register, or `NOWHERE` for the lifetime's slot. */
  register: Location = NOWHERE
  previous: Interval | null = null
  next: Interval | null = null
  /** The range that the scan has reached. */
  range: number

  constructor(
    readonly lifetime: Lifetime,
    readonly start: number,
    public end: number
  ) {
    this.range = lifetime.rangeAt(start)
  }

  get location(): Location {
    return this.register === NOWHERE ? this.lifetime.slot : this.register
  }

  /** Whether it is live at `position`, which is before its end and not before that of the last call. */
  advanceTo(position: number): boolean {
    const { starts, ends } = this.lifetime
    while (ends[this.range] <= position) this.range++
    return starts[this.range] <= position
  }

  useFrom(position: number, uses = this.lifetime.uses): number {
    const index = lowerBound(uses, position)
    return index < uses.length && uses[index] < this.end ? uses[index] : NEVER
  }

  /** The last use before `position`, or else its start. */
  useBefore(position: number, uses = this.lifetime.uses): number {
    const index = lowerBound(uses, position)
    return index > 0 ? Math.max(this.start, uses[index - 1]) : this.start
  }

  /** The first of the sorted positions at which it is live. */
  firstLiveAmong(positions: readonly number[]): number {
    const { starts } = this.lifetime
    let from = this.start
    for (let steps = 0; steps < MAX_SEARCH_STEPS; steps++) {
      const index = lowerBound(positions, from)
      if (index === positions.length || positions[index] >= this.end) return NEVER
      from = starts[this.lifetime.rangeAt(positions[index])]
      if (from <= positions[index]) return positions[index]
    }
    return from
  }

  /** The first position, from where the scan is, at which both are live. */
  firstOverlap(other: Interval): number {
    const end = Math.min(this.end, other.end)
    const mine = this.lifetime
    const theirs = other.lifetime
    for (let a = this.range, b = other.range, steps = 0; a < mine.ends.length && b < theirs.ends.length; steps++) {
      const position = Math.max(mine.starts[a], theirs.starts[b])
      if (position >= end) break
      if (position < Math.min(mine.ends[a], theirs.ends[b]) || steps === MAX_SEARCH_STEPS) return position
      if (mine.ends[a] <= position) a = mine.rangeAt(position)
      else b = theirs.rangeAt(position)
    }
    return NEVER
  }

  /** Ends it at `position`, which lies strictly inside it, and gives the rest. */
  split(position: number): Interval {
    const { lifetime } = this
    const range = lifetime.rangeAt(position)
    const isInside = lifetime.starts[range] < position
    const rest = new Interval(lifetime, isInside ? position : lifetime.starts[range], this.end)
    this.end = isInside ? position : lifetime.ends[range - 1]
    rest.previous = this
    rest.next = this.next
    if (this.next) this.next.previous = rest
    this.next = rest
    return rest
  }
}
