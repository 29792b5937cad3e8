import { isFloat } from '../lir/arithmetic'
import type { Operand } from '../lir/ir'
import type { Condition } from '../lir/ops'
import { allowedAt, constraintsOf, fitsImmediate } from './constraints'
import type { Context } from './context'
import type { Block, Graph, Node } from './graph'
import { wideIndexTest } from './wide-indexes'

/** The condition that holds of (b, a) when the key holds of (a, b). */
const MIRRORED: Record<Condition, Condition | null> = {
  eq: 'eq',
  ne: 'ne',
  lt: 'gt',
  le: 'ge',
  gt: 'lt',
  ge: 'le',
  ult: 'ugt',
  ule: 'uge',
  ugt: 'ult',
  uge: 'ule',
  anybits: 'anybits',
  nobits: 'nobits',
  addo: 'addo',
  subo: null,
  mulo: 'mulo'
}

/** Leaves room for the offset that linking adds to the displacement from a global or a class record. */
const MAX_STATIC_DISPLACEMENT = 2 ** 28

/**
 * Makes every operand one that its instruction can take: constants become immediates and displacements, or are moved
 * into a register. A comparison, or a check's load, that only feeds the branch after it becomes part of the branch.
 */
export function selectOperands(graph: Graph, context: Context): void {
  const isWideIndex = wideIndexTest(graph, context)
  const reads = new Int32Array(graph.registers.length)
  for (const { nodes } of graph.blocks) {
    for (const { inputs } of nodes) for (const input of inputs) if (input.kind === 'register') reads[input.id]++
  }
  for (const block of graph.blocks) {
    fuseExtension(block, reads)
    fuseIntoBranch(block, reads)
    const nodes: Node[] = []
    for (const node of block.nodes) {
      if (node.addressAt >= 0 || !isLegal(node)) legalise(graph, node, nodes, isWideIndex)
      nodes.push(node)
    }
    block.nodes = nodes
  }
}

/** A 32-bit load clears the upper half by itself, so a check need not extend the length that it loads. */
function fuseExtension({ nodes }: Block, reads: Int32Array): void {
  if (nodes.length < 3) return
  const load = nodes[nodes.length - 3]
  const extension = nodes[nodes.length - 2]
  if (extension.name !== 'zext' || !extension.source.builtIn || load.name !== 'load') return
  if (load.element !== 'i32' || extension.inputs[0] !== load.result || reads[load.result.id] !== 1) return
  load.result = extension.result
  nodes.splice(-2, 1)
}

function fuseIntoBranch({ nodes, terminator: branch }: Block, reads: Int32Array): void {
  const feeder = nodes.at(-2)
  if (branch.name !== 'branch' || !feeder?.result || reads[feeder.result.id] !== 1) return
  const [left, right] = branch.inputs
  const testsZero =
    right.kind === 'constant' && right.value === 0n && (branch.condition === 'eq' || branch.condition === 'ne')
  if (feeder.name === 'cmp' && left === feeder.result && testsZero) {
    if (branch.condition === 'eq') branch.edges = branch.edges.toReversed()
    branch.condition = feeder.condition
    branch.inputs = feeder.inputs
  } else if (
    feeder.name === 'load' &&
    feeder.source.builtIn &&
    feeder.element === right.type &&
    right === feeder.result
  ) {
    branch.inputs = [left, ...feeder.inputs]
    branch.addressAt = 1
    branch.element = feeder.element
    branch.scale = feeder.scale
    branch.displacement = feeder.displacement
  } else return
  nodes.splice(-2, 1)
}

/** The common cases: registers, and perhaps a small integer after the first. */
function isLegal(node: Node): boolean {
  const { inputs } = node
  for (let index = 0; index < inputs.length; index++) {
    const input = inputs[index]
    if (input.kind === 'register') continue
    if (index === 0 || !isImmediate(input)) return false
    const allowed = allowedAt(node, constraintsOf(node), index)
    if (allowed === 'register' || allowed === 'slot') return false
  }
  return true
}

function isImmediate(input: Operand): boolean {
  return input.kind === 'constant' && !isFloat(input.type) && fitsImmediate(input.value as bigint)
}

/** Appends to `before` the nodes that must come before `node`. */
function legalise(graph: Graph, node: Node, before: Node[], isWideIndex: (access: Node) => boolean): void {
  const inputs = [...node.inputs]
  const compute = (name: 'move' | 'sext', operand: Operand): Operand => {
    const register = graph.newRegister(name === 'sext' ? 'i64' : operand.type)
    before.push(graph.newNode(name, node.source, node.owner, register, [operand]))
    return register
  }

  if (node.addressAt >= 0) {
    const index = inputs.at(node.addressAt + 1)
    const folded = index?.kind === 'constant' && BigInt(index.value) * BigInt(node.scale) + BigInt(node.displacement)
    if (folded !== false && fitsImmediate(folded)) {
      node.displacement = Number(folded)
      inputs.pop()
    } else if (index?.type === 'i32' && !isWideIndex(node)) inputs[node.addressAt + 1] = compute('sext', index)
  } else if (inputs.length >= 2 && inputs[0].kind !== 'register' && inputs[1].kind === 'register') {
    const mirrored = node.condition && MIRRORED[node.condition]
    if (mirrored || constraintsOf(node).commutes) {
      inputs.unshift(...inputs.splice(1, 1))
      node.condition = mirrored
    }
  }

  node.inputs = inputs
  const constraints = constraintsOf(node)
  inputs.forEach((input, index) => {
    const allowed = allowedAt(node, constraints, index)
    if (input.kind === 'register' || allowed === 'anything' || allowed === 'observed') return
    const isStatic =
      input.kind === 'reference' && input.of !== 'function' && Math.abs(node.displacement) < MAX_STATIC_DISPLACEMENT
    if (!(allowed === 'immediate' && isImmediate(input)) && !(index === node.addressAt && isStatic))
      inputs[index] = compute('move', input)
  })
}
