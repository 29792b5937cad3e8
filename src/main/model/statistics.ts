import type { Correction } from './problem'

/** Bytes and occurrences of one op, tag or mnemonic. */
export interface Tally {
  name: string
  bytes: number
  count: number
}

/**
 * `instructionBytes + unaccountedBytes + alignmentBytes + headerBytes` is `totalBytes`, the entries add up to
 * `instructionBytes`, and nothing is negative.
 */
export interface CodeStatistics {
  totalBytes: number
  instructionBytes: number
  unaccountedBytes: number
  alignmentBytes: number
  headerBytes: number
  entries: Tally[]
}

/** How many functions do little but return, as the Dart VM counts them. */
export interface FunctionShapes {
  functions: number
  returnConstant: number
  returnConstantWithLoadField: number
  /** Null in a table from a Dart VM that does not print it. */
  wasteful: number | null
}

/** Statistics that a producer gives for a whole program. */
export interface StatisticsTable {
  file: string
  statistics: CodeStatistics
  shapes: FunctionShapes | null
  corrections: Correction[]
}
