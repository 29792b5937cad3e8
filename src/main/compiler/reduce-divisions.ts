// Division by a literal becomes a multiplication by its reciprocal, after Granlund and Montgomery. A divisor in a
// register is never looked into, so that is how a user asks for the divide instruction itself.

import { bitLength, bitsOf, isFloat, unsigned, wrap } from '../lir/arithmetic'
import type { Operand, Type } from '../lir/ir'
import { integer, type Graph, type Node, type NodeName } from './graph'

/** Adds an op of the dividend's type, and gives its result. */
type Compute = (name: NodeName, ...inputs: (Operand | bigint | number)[]) => Operand

const DIVISIONS: ReadonlySet<NodeName> = new Set(['div', 'rem', 'udiv', 'urem'])

/** By dividend, its last quotient in this block, so that `rem` and `div` of one value multiply once. */
type Quotients = Map<Operand | null, { divisor: bigint; isSigned: boolean; quotient: Operand }>

export function reduceDivisions(graph: Graph): void {
  for (const block of graph.blocks) {
    if (!block.nodes.some(dividesByLiteral)) continue
    const quotients: Quotients = new Map()
    block.nodes = block.nodes.flatMap((node) => {
      const nodes = dividesByLiteral(node) ? reduce(graph, node, quotients) : node
      quotients.delete(node.result)
      return nodes
    })
  }
}

function dividesByLiteral({ name, inputs }: Node): boolean {
  if (inputs.length !== 2 || inputs[1].kind !== 'constant' || !DIVISIONS.has(name)) return false
  return !isFloat(inputs[1].type) && (inputs[1].value > 1n || inputs[1].value < -1n)
}

function reduce(graph: Graph, division: Node, quotients: Quotients): Node[] {
  const { name, source, owner, inputs } = division
  const [dividend, { type }] = inputs
  const literal = (inputs[1] as { value: bigint }).value
  const nodes: Node[] = []
  const compute: Compute = (name, ...inputs) => {
    const operands = inputs.map((input) =>
      typeof input === 'object' ? input : integer(wrap(BigInt(input), type) as bigint, type)
    )
    nodes.push(graph.newNode(name, source, owner, graph.newRegister(type), operands))
    return nodes[nodes.length - 1].result!
  }

  const isSigned = name === 'div' || name === 'rem'
  const divisor = !isSigned ? unsigned(literal, type) : literal < 0n ? -literal : literal
  if (name === 'urem' && isPowerOfTwo(divisor)) compute('and', dividend, divisor - 1n)
  else {
    const known = quotients.get(dividend)
    const isKnown = known?.divisor === divisor && known.isSigned === isSigned
    const quotient = isKnown
      ? known.quotient
      : (isSigned ? signedQuotient : unsignedQuotient)(compute, dividend, divisor)
    quotients.set(dividend, { divisor, isSigned, quotient })
    if (name === 'rem' || name === 'urem') compute('sub', dividend, compute('mul', quotient, divisor))
    else if (isSigned && literal < 0n) compute('neg', quotient)
    else compute('move', quotient)
  }
  Object.assign(nodes[nodes.length - 1], { id: division.id, result: division.result })
  return nodes
}

function signedQuotient(compute: Compute, dividend: Operand, divisor: bigint): Operand {
  const bits = bitsOf(dividend.type)
  if (isPowerOfTwo(divisor)) {
    // A shift rounds down, so a negative dividend first gains the divisor less one.
    const shift = bitLength(divisor) - 1
    const bias = compute('shr', shift === 1 ? dividend : compute('sar', dividend, bits - 1), bits - shift)
    return compute('sar', compute('add', bias, dividend), shift)
  }
  const { multiplier, shift } = reciprocal(divisor, dividend.type, bits - 1)
  let high = compute('mulhi', multiplier, dividend)
  if (bitLength(multiplier) === bits) high = compute('add', high, dividend)
  if (shift > 0) high = compute('sar', high, shift)
  return compute('sub', high, compute('sar', dividend, bits - 1))
}

function unsignedQuotient(compute: Compute, dividend: Operand, divisor: bigint): Operand {
  if (isPowerOfTwo(divisor)) return compute('shr', dividend, bitLength(divisor) - 1)
  const bits = bitsOf(dividend.type)
  const { multiplier, shift } = reciprocal(divisor, dividend.type, bits)
  const high = compute('umulhi', multiplier, dividend)
  if (bitLength(multiplier) <= bits) return shift > 0 ? compute('shr', high, shift) : high
  // The multiplier lost its top bit, so the dividend is added back, by halves so that the sum fits.
  const halfSum = compute('add', compute('shr', compute('sub', dividend, high), 1), high)
  return compute('shr', halfSum, shift - 1)
}

/** The smallest pair for which the high word of `multiplier * n`, shifted, is `n / divisor` for all n of `precision` bits. */
function reciprocal(divisor: bigint, type: Type, precision: number): { multiplier: bigint; shift: number } {
  for (let shift = 0; ; shift++) {
    const scale = 1n << BigInt(bitsOf(type) + shift)
    const multiplier = scale / divisor + 1n
    if (multiplier * divisor - scale <= scale >> BigInt(precision)) return { multiplier, shift }
  }
}

function isPowerOfTwo(value: bigint): boolean {
  return (value & (value - 1n)) === 0n
}
