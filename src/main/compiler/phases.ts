import type { Func, Operand, Program } from '../lir/ir'
import { UNARY } from '../lir/op-definition'
import type { Part } from '../lir/ops'
import { printOp, printOperand, RESULT } from '../lir/printer'
import type { Phase, PhaseOp } from '../model/compilation'
import type { Graph, Node, NodeName, Source } from './graph'
import { locationName, NOWHERE } from './machine'

const BRANCH_ON_MEMORY: Part[] = ['condition', 'value', ',', 'address', ',', 'label', ',', 'label']

/** The allocator's moves are so many that their form is not worked out each time. */
const FORMS = new Map<NodeName, Part[]>([
  ['spill', UNARY],
  ['reload', UNARY],
  ['copy', UNARY]
])

export function lineOf(program: Program, { func, lineOffset }: Pick<Source, 'func' | 'lineOffset'>): number {
  return program.headerLines.get(func)! + lineOffset
}

/** After allocation, a register shows where it is: `n@rdi`. */
export function printNode({ frame }: Graph, node: Node): string {
  const { name, edges, locations, resultLocation } = node
  const printLocated = (operand: Operand, index: number): string => {
    const location = index === RESULT ? resultLocation : (locations[index] ?? NOWHERE)
    const text = printOperand(operand)
    return frame && location !== NOWHERE ? `${text}@${locationName(frame, location)}` : text
  }
  const op = edges.length === 0 ? node : { targets: edges.map((edge) => edge.to), ...node }
  return printOp(op, printLocated, name === 'branch' && node.addressAt >= 0 ? BRANCH_ON_MEMORY : FORMS.get(name))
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
