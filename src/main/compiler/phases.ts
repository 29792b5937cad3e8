import type { Func, Operand, Program } from '../lir/ir'
import type { Part } from '../lir/ops'
import { printOp, printOperand } from '../lir/printer'
import type { Phase, PhaseOp } from '../model/compilation'
import type { Graph, Node, Source } from './graph'
import { locationName, NOWHERE, type Location } from './machine'

const BRANCH_ON_MEMORY: Part[] = ['condition', 'value', ',', 'address', ',', 'label', ',', 'label']

export function lineOf(program: Program, { func, lineOffset }: Pick<Source, 'func' | 'lineOffset'>): number {
  return program.headerLines.get(func)! + lineOffset
}

/** After allocation, a register shows where it is: `n@rdi`. */
export function printNode({ frame }: Graph, node: Node): string {
  const show = (operand: Operand, location: Location = NOWHERE): string =>
    frame && location !== NOWHERE ? `${printOperand(operand)}@${locationName(frame, location)}` : printOperand(operand)
  const inputs = node.inputs.map((input, index) => show(input, node.locations[index]))
  const result = node.result && show(node.result, node.resultLocation)
  const { name, keys, condition, element, symbol, scale, displacement } = node
  const targets = node.edges.map((edge) => edge.to)
  const op = { name, result, inputs, targets, keys, condition, element, symbol, scale, displacement }
  if (name !== 'branch' || node.addressAt < 0) return printOp(op, String)
  return printOp(op, String, BRANCH_ON_MEMORY)
}

export function sourcePhase(program: Program, func: Func): Phase {
  let id = 0
  const blocks = func.blocks.map(({ label, ops }) => ({
    name: label,
    successors: ops[ops.length - 1].targets.map((target) => ({ to: target.label, weight: null })),
    loopDepth: 0,
    frequency: null,
    ops: ops.map((op) => ({ id: id++, text: printOp(op, printOperand), line: lineOf(program, { func, ...op }) }))
  }))
  return { name: 'parse', blocks }
}

/** What runs on a block's edges follows its terminator. */
export function graphPhase(program: Program, name: string, graph: Graph): Phase {
  const describe = (node: Node): PhaseOp => ({
    id: node.id,
    text: printNode(graph, node),
    line: lineOf(program, node.source)
  })
  const blocks = graph.blocks.map(({ label, edges, nodes, loopDepth }) => ({
    name: label,
    successors: edges.map(({ to, weight }) => ({ to: to.label, weight })),
    loopDepth,
    frequency: null,
    ops: [...nodes, ...edges.flatMap((edge) => edge.probes)].map(describe)
  }))
  return { name, blocks }
}
