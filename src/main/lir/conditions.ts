import { unsigned, wrap } from './arithmetic'
import type { Type, Value } from './ir'

export interface ConditionDefinition {
  summary: string
  /** What it compares; two literals take the first that suits them. */
  types: readonly Type[]
  evaluate(a: Value, b: Value, type: Type): boolean
}

export const INTEGERS: readonly Type[] = ['i64', 'i32']
export const FLOATS: readonly Type[] = ['f64', 'f32']
export const NUMBERS: readonly Type[] = [...INTEGERS, ...FLOATS]
export const ANY: readonly Type[] = [...NUMBERS, 'ref']

function ordered(summary: string, evaluate: (a: Value, b: Value) => boolean): ConditionDefinition {
  return { summary: `${summary} Integers are signed; false for NaN.`, types: NUMBERS, evaluate }
}

function integral(summary: string, evaluate: (a: bigint, b: bigint, type: Type) => boolean): ConditionDefinition {
  return { summary, types: INTEGERS, evaluate }
}

function overflows(exact: bigint, type: Type): boolean {
  return wrap(exact, type) !== exact
}

const DEFINITIONS = {
  eq: { summary: 'a equals b. False for NaN.', types: ANY, evaluate: (a, b) => a === b },
  ne: { summary: 'a differs from b. True for NaN.', types: ANY, evaluate: (a, b) => a !== b },
  lt: ordered('a < b.', (a, b) => a < b),
  le: ordered('a ≤ b.', (a, b) => a <= b),
  gt: ordered('a > b.', (a, b) => a > b),
  ge: ordered('a ≥ b.', (a, b) => a >= b),
  ult: integral('a < b, unsigned.', (a, b, type) => unsigned(a, type) < unsigned(b, type)),
  ule: integral('a ≤ b, unsigned.', (a, b, type) => unsigned(a, type) <= unsigned(b, type)),
  ugt: integral('a > b, unsigned.', (a, b, type) => unsigned(a, type) > unsigned(b, type)),
  uge: integral('a ≥ b, unsigned.', (a, b, type) => unsigned(a, type) >= unsigned(b, type)),
  anybits: integral('a & b is not zero.', (a, b) => (a & b) !== 0n),
  nobits: integral('a & b is zero.', (a, b) => (a & b) === 0n),
  addo: integral('The signed a + b would overflow.', (a, b, type) => overflows(a + b, type)),
  subo: integral('The signed a - b would overflow.', (a, b, type) => overflows(a - b, type)),
  mulo: integral('The signed a * b would overflow.', (a, b, type) => overflows(a * b, type))
} satisfies Record<string, ConditionDefinition>

export type Condition = keyof typeof DEFINITIONS

export const CONDITIONS: Readonly<Record<Condition, ConditionDefinition>> = DEFINITIONS
