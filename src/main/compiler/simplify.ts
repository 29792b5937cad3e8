// These passes leave alone what the user wrote, and tidy only what expanding snippets leaves behind.

import type { Constant, Operand } from '../lir/ir'
import { CONDITIONS, OPS, type OpDefinition } from '../lir/ops'
import { countDefinitions, NONE, type Block, type Edge, type Graph, type Node } from './graph'

const DEFINITIONS: Partial<Record<string, OpDefinition>> = OPS

/** Works out, inside snippets, what their constant arguments decide. */
export function foldConstants(graph: Graph): void {
  if (graph.expansions.length === 0) return
  const definitions = countDefinitions(graph)
  const known = new Map<Operand, Constant>()
  for (const block of graph.reversePostorder()) {
    block.nodes = block.nodes.filter((node) => {
      if (node.inputs.some((input) => known.has(input)))
        node.inputs = node.inputs.map((input) => known.get(input) ?? input)
      const { result, inputs, condition } = node
      if (!inputs.every((input) => input.kind === 'constant')) return true
      const [a, b = a] = inputs
      if (node.name === 'branch' && node.source.expansion) {
        makeJump(node, node.edges[CONDITIONS[condition!].evaluate(a.value, b.value, a.type) ? 0 : 1])
      }
      const definition = DEFINITIONS[node.name]
      const isPrivate = result && result.id >= graph.func.registers.length && definitions[result.id] === 1
      if (!isPrivate || !definition?.pure || !definition.evaluate) return true
      const value = definition.evaluate(a.value, b.value, a.type, result.type)
      known.set(result, { kind: 'constant', type: result.type, value })
      return false
    })
  }
  graph.relink()
}

/**
 * Drops the test of a built-in null check where every path has tested or allocated the reference. The check's counters
 * stay. A forward analysis, with a bit for each checked register.
 */
export function removeNullChecks(graph: Graph): void {
  const bits = new Map<Operand | null, bigint>()
  for (const { terminator } of graph.blocks) {
    const isCheck = terminator.source.builtIn && nonNullEdge(terminator)
    if (isCheck && !bits.has(terminator.inputs[0])) bits.set(terminator.inputs[0], 1n << BigInt(bits.size))
  }
  const order = bits.size > 0 ? graph.reversePostorder() : []
  const nonNullAtEnd = (block: Block): bigint => {
    let facts = nonNullAtStart[block.index]
    for (const { name, result, inputs } of block.nodes) {
      const bit = bits.get(name === 'non-null' ? inputs[0] : result)
      if (bit === undefined) continue
      const holds = name === 'non-null' || (name === 'move' && (facts & (bits.get(inputs[0]) ?? 0n)) !== 0n)
      facts = holds ? facts | bit : facts & ~bit
    }
    return facts
  }

  const nonNullAtStart = graph.blocks.map((_, index): bigint => (index === 0 ? 0n : -1n))
  for (let changed = true; changed;) {
    changed = false
    for (const block of order) {
      const facts = nonNullAtEnd(block)
      const tested = nonNullEdge(block.terminator)
      for (const edge of block.edges) {
        const before = nonNullAtStart[edge.to.index]
        const after = before & (edge === tested ? facts | (bits.get(block.terminator.inputs[0]) ?? 0n) : facts)
        nonNullAtStart[edge.to.index] = after
        changed ||= edge.isBack && after !== before
      }
    }
  }

  for (const block of order) {
    const { terminator } = block
    const passes = terminator.source.builtIn && nonNullEdge(terminator)
    if (passes && (nonNullAtEnd(block) & bits.get(terminator.inputs[0])!) !== 0n) makeJump(terminator, passes)
  }
  if (graph.expansions.length === 0) return
  for (const block of graph.blocks) block.nodes = block.nodes.filter((node) => node.name !== 'non-null')
  graph.relink()
}

/** Drops unreachable blocks, and joins the compiler's own blocks to their only predecessor. */
export function mergeBlocks(graph: Graph): void {
  const order = graph.reversePostorder()
  const kept = new Set(order)
  const dropOthers = (): void => {
    if (kept.size === graph.blocks.length) return
    graph.blocks = graph.blocks.filter((block) => kept.has(block))
    graph.relink()
  }
  dropOthers()
  for (const block of order) {
    if (block.terminator.name === 'switch' && block.edges.length === 1) makeJump(block.terminator, block.edges[0])
    while (block.index > 0 && kept.has(block) && block.terminator.name === 'jump') {
      const { to, from } = block.edges[0]
      if (from || to.predecessors.length > 1 || to.slowPath !== block.slowPath) break
      block.nodes.pop()
      for (const node of to.nodes) block.nodes.push(node)
      kept.delete(to)
    }
  }
  dropOthers()
  graph.numberLabels()
}

/** For a branch that compares a register with null: the edge on which it is not. */
function nonNullEdge({ name, condition, inputs, edges }: Node): Edge | null {
  if (name !== 'branch') return null
  const [left, right] = inputs
  const testsNull = left.kind === 'register' && left.type === 'ref' && right.kind === 'constant' && right.value === 0n
  return testsNull ? edges[condition === 'eq' ? 1 : 0] : null
}

function makeJump(terminator: Node, edge: Edge): void {
  terminator.name = 'jump'
  terminator.condition = null
  terminator.inputs = NONE
  terminator.edges = [edge]
}
