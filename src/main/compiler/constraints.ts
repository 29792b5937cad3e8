import { isFloat } from '../lir/arithmetic'
import { indexTable } from '../model/collections'
import type { Node, NodeName } from './graph'
import { argumentLocations, CALLER_SAVED, NOWHERE, RAX, RCX, RDX, resultRegister, type Location } from './machine'

/** What an op's code can take in one position. Each allows all that those before it do. */
export type Allowed =
  | 'register'
  | 'slot'
  /** A constant of 32 bits. */
  | 'immediate'
  /** Any constant, or `&name`. */
  | 'anything'
  /** Read only by an instrument, which makes no claim on a register. */
  | 'observed'

/** What the x86-64 code of a node asks of the allocator. An input and the result may share a location. */
export interface Constraints {
  /** The last one also holds for further inputs. The registers of an address must be in registers. */
  inputs: readonly Allowed[]
  result: 'register' | 'slot' | 'slot-in-place'
  /** Destroyed after the inputs are read and before the result is written. */
  clobbers: readonly Location[]
  commutes: boolean
  /** Where each input and the result would save a move. */
  inputHints?: (node: Node) => readonly Location[]
  resultHint?: (node: Node) => Location
}

const PLAIN: Constraints = { inputs: ['anything'], result: 'register', clobbers: [], commutes: false }
const COMMUTING: Constraints = { ...PLAIN, commutes: true }
const OBSERVING: Constraints = { ...PLAIN, inputs: ['observed'] }
const MOVING: Constraints = { ...PLAIN, result: 'slot' }
const ARITHMETIC: Constraints = { ...COMMUTING, inputs: ['immediate'], result: 'slot-in-place' }
const COMPARING: Constraints = { ...PLAIN, inputs: ['slot', 'immediate', 'anything'] }
const VARIABLE_SHIFT: Constraints = { ...PLAIN, clobbers: [RCX], inputHints: () => [NOWHERE, RCX] }
const TABLE_SWITCH: Constraints = { ...PLAIN, inputs: ['register'], clobbers: [RAX] }

const inRaxAndRdx = (result: Location): Constraints => ({
  ...MOVING,
  clobbers: [RAX, RDX],
  inputHints: () => [RAX],
  resultHint: () => result
})

const CALLING: Constraints = {
  ...MOVING,
  clobbers: CALLER_SAVED,
  inputHints: ({ name, inputs }) =>
    name === 'icall' ? [RAX, ...argumentLocations(inputs.slice(1))] : argumentLocations(inputs),
  resultHint: (node) => resultRegister(node.result!.type)
}

const shifting = (node: Node): Constraints => (node.inputs[1].kind === 'constant' ? PLAIN : VARIABLE_SHIFT)

/** A float constant is a memory operand, so it goes wherever a slot does. */
const byType =
  (integers: Constraints, floats: Constraints) =>
  (node: Node): Constraints =>
    isFloat(node.inputs[0].type) ? floats : integers

const TABLE: Record<NodeName, Constraints | ((node: Node) => Constraints)> = {
  move: MOVING,
  cmp: byType(COMPARING, PLAIN),
  select: byType(COMPARING, PLAIN),

  add: byType(ARITHMETIC, COMMUTING),
  sub: byType({ ...ARITHMETIC, commutes: false }, PLAIN),
  mul: byType({ ...ARITHMETIC, result: 'register' }, COMMUTING),
  and: ARITHMETIC,
  or: ARITHMETIC,
  xor: ARITHMETIC,
  mulhi: inRaxAndRdx(RDX),
  umulhi: inRaxAndRdx(RDX),
  div: byType(inRaxAndRdx(RAX), PLAIN),
  udiv: inRaxAndRdx(RAX),
  rem: inRaxAndRdx(RDX),
  urem: inRaxAndRdx(RDX),
  shl: shifting,
  sar: shifting,
  shr: shifting,
  neg: PLAIN,
  not: PLAIN,
  popcnt: PLAIN,
  clz: PLAIN,
  ctz: PLAIN,
  abs: PLAIN,
  sqrt: PLAIN,

  sext: PLAIN,
  zext: PLAIN,
  trunc: PLAIN,
  i2f: PLAIN,
  f2i: PLAIN,
  f2f: PLAIN,
  bitcast: PLAIN,

  jump: PLAIN,
  branch: byType(COMPARING, PLAIN),
  switch: (node) => (usesJumpTable(node.keys) ? TABLE_SWITCH : { ...PLAIN, inputs: ['register'] }),
  return: { ...PLAIN, inputHints: ({ inputs }) => inputs.map(({ type }) => resultRegister(type)) },
  trap: PLAIN,
  call: CALLING,
  vcall: CALLING,
  icall: CALLING,

  load: PLAIN,
  store: PLAIN,
  lea: PLAIN,
  fence: PLAIN,

  count: OBSERVING,
  'type-check': OBSERVING,
  'profile-call': OBSERVING,
  'profile-count': OBSERVING,
  'edge-counter': OBSERVING,
  'count-instructions': OBSERVING,
  'load-cells': OBSERVING,
  'store-cells': OBSERVING,

  enter: PLAIN,
  'non-null': OBSERVING,
  spill: MOVING,
  reload: MOVING,
  copy: MOVING
}

const ROWS = indexTable(TABLE)

export function constraintsOf(node: Node): Constraints {
  const row = ROWS.get(node.name)!
  return typeof row === 'function' ? row(node) : row
}

export function allowedAt(node: Node, { inputs }: Constraints, index: number): Allowed {
  return node.addressAt >= 0 && index >= node.addressAt ? 'register' : inputs[Math.min(index, inputs.length - 1)]
}

export function isCall({ name }: Node): boolean {
  return name === 'call' || name === 'vcall' || name === 'icall'
}

export function fitsImmediate(value: bigint): boolean {
  return value >= -0x8000_0000n && value <= 0x7fff_ffffn
}

const MIN_TABLE_KEYS = 4
const MAX_ENTRIES_PER_KEY = 3

export function usesJumpTable(keys: readonly bigint[]): boolean {
  if (keys.length < MIN_TABLE_KEYS || !keys.every(fitsImmediate)) return false
  const low = keys.reduce((a, b) => (a < b ? a : b))
  return keys.every((key) => key - low < keys.length * MAX_ENTRIES_PER_KEY)
}
