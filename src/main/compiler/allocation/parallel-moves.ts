import { SCRATCH, type Location } from '../machine'

export interface Move<T> {
  from: Location
  to: Location
  value: T
}

/** Up to this many, comparing all pairs is quicker than indexing them. */
const FEW_MOVES = 16

/**
 * Orders moves that are meant to happen at once, so that none overwrites what a later one reads. A cycle is broken
 * through `SCRATCH`. No two moves have the same destination.
 */
export function sequenceMoves<T>(parallel: readonly Move<T>[]): Move<T>[] {
  const moves = parallel.filter(({ from, to }) => from !== to)
  return moves.length <= FEW_MOVES && !interfere(moves) ? moves : untangle(moves)
}

function interfere(moves: readonly Move<unknown>[]): boolean {
  for (const { to } of moves) for (const { from } of moves) if (from === to) return true
  return false
}

function untangle<T>(moves: Move<T>[]): Move<T>[] {
  const pendingInto = new Map(moves.map((move) => [move.to, move]))
  const readers = new Map<Location, number>()
  for (const { from } of moves) readers.set(from, (readers.get(from) ?? 0) + 1)

  const sequence: Move<T>[] = []
  /** Makes the move into a location that nothing needs any more, and then the moves which that frees. */
  const drain = (free: Location): void => {
    for (let move = pendingInto.get(free); move && !readers.get(move.to); move = pendingInto.get(move.from)) {
      sequence.push(move)
      pendingInto.delete(move.to)
      readers.set(move.from, (readers.get(move.from) ?? 1) - 1)
    }
  }
  for (const { to } of moves) drain(to)

  // Only cycles are left.
  for (const { from, to, value } of pendingInto.values()) {
    sequence.push({ from, to: SCRATCH, value })
    pendingInto.set(to, { from: SCRATCH, to, value })
    readers.set(from, 0)
    drain(from)
  }
  return sequence
}
