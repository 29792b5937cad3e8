import type { Element } from '../../../src/main/lir/ir'
import type { Random } from '../random'

export const INTEGERS = ['i32', 'i64'] as const
export const FLOATS = ['f32', 'f64'] as const
export const SCALARS = [...INTEGERS, ...FLOATS] as const
export type Scalar = (typeof SCALARS)[number]

/** What a register holds. An object is never null, and an array has at least `ARRAY_LENGTH` elements. */
export type Sort = Scalar | 'object' | `${Element}[]`

export const ARRAY_LENGTH = 8

export const typeOf = (sort: Sort) => (SCALARS.includes(sort as Scalar) ? sort : 'ref')
export const sortOf = (element: Element): Sort =>
  element === 'ref' ? 'object' : SCALARS.includes(element as Scalar) ? (element as Scalar) : 'i32'

export interface Callee {
  op: 'call' | 'vcall' | 'expand'
  name: string
  parameters: Sort[]
  result: Sort | null
  /** At least the number of ops that a call executes. */
  cost: number
}

/** What a body may refer to. Class `C0` is the root of all, and has a field of every element type. */
export interface World {
  random: Random
  classes: { name: string; field: Element }[]
  callees: Callee[]
  /** How likely each op that could trap is to be left unguarded. */
  risk: number
}

const EDGES_32 = '0 1 -1 2 3 7 10 -7 31 32 127 128 -128 -129 255 256 65535 2147483647 -2147483648 0xffffffff 0x80000000'
const EDGES_64 = `${EDGES_32} 63 64 -2147483649 0x100000000 9007199791611905 9223372036854775807 -9223372036854775808 0xffffffffffffffff`
const EDGES_FLOAT =
  '0.0 -0.0 1.0 -1.0 0.5 0.1 2 -2.5 1e10 3e38 1e-40 2147483648.0 -2147483904.0 9.3e18 -9.3e18 NaN Infinity -Infinity'
const EDGES = {
  i32: EDGES_32.split(' '),
  i64: EDGES_64.split(' '),
  f32: EDGES_FLOAT.split(' '),
  f64: EDGES_FLOAT.split(' ')
}

export function literal(random: Random, type: Scalar) {
  if (random.chance(0.4)) return random.pick(EDGES[type])
  if (type === 'f32' || type === 'f64') return (random.between(-9999, 9999) / 37).toFixed(3)
  if (random.chance(0.25)) return String(2n ** BigInt(random.below(type === 'i32' ? 31 : 63)))
  if (random.chance(0.5)) return String(random.between(-100, 1000))
  const half = () =>
    random
      .below(2 ** 32)
      .toString(16)
      .padStart(8, '0')
  return `0x${half()}${type === 'i64' ? half() : ''}`
}
