import type { Context } from '../../compiler/context'
import type { Block, Expansion, Graph, Node, Source } from '../../compiler/graph'
import type { Probes } from '../../compiler/instruments/probes'
import type { Func } from '../../lir/ir'
import type { CodeBlock, Span } from '../../model/compilation'
import type { Tally } from '../../model/statistics'
import type { Relocation } from './assembler'
import type { CounterOp } from './counting'
import { Emitter } from './emitter'
import { ENCODINGS } from './table'

/** Its `line` is null: a function's code stays the same when its text moves. */
export interface CodeSpan extends Span {
  source: Source
  /** What it means if the call that ends this span goes to the trap routine. */
  trapKind: string | null
}

export interface EmittedBlock extends CodeBlock {
  /** For each successor, the number of its edge counter, or -1. */
  edgeCounters: number[]
}

/** A function's bytes, before linking and before its counters' increments are patched. */
export interface FunctionCode {
  func: Func
  code: Buffer
  relocations: Relocation[]
  spans: CodeSpan[]
  blocks: EmittedBlock[]
  counters: CounterOp<number>[]
  probes: Probes
  fallThroughCell: number
  frameBytes: number
  snippets: Tally[]
}

const TRAP_KINDS: Partial<Record<Node['name'], string>> = {
  enter: 'stack-overflow',
  vcall: 'missing-method',
  icall: 'missing-method'
}

/** Printing every node costs as much as emitting it, so spans have their text only if `print` is given. */
export function emitFunction(
  graph: Graph,
  context: Context,
  probes: Probes,
  print?: (node: Node) => string
): FunctionCode {
  const emitter = new Emitter(graph, context, probes, ENCODINGS)
  emitter.emitFunction()
  const { assembler, frame, blockLabels, fallThroughCell } = emitter
  const { code, relocations } = assembler.finish()
  const spans = spansOf(emitter, code.length, print)
  const counters = emitter.counters.map((increments) =>
    increments.map(({ cell, start, amountEnd, end }) => ({
      cell,
      start: assembler.offsetOf(start),
      amountEnd: assembler.offsetOf(amountEnd),
      end: assembler.offsetOf(end)
    }))
  )
  const blocks = graph.blocks.map((block) =>
    describeBlock(block, assembler.offsetOf(blockLabels[block.index]), assembler.offsetOf(blockLabels[block.index + 1]))
  )
  const frameBytes = frame.sizeBytes + 8 * frame.saved.length + 8
  const snippets = tallySnippets(graph.expansions, spans)
  return { func: graph.func, code, relocations, spans, blocks, counters, probes, fallThroughCell, frameBytes, snippets }
}

function spansOf({ marks, assembler }: Emitter, sizeBytes: number, print?: (node: Node) => string): CodeSpan[] {
  const spans: CodeSpan[] = []
  for (let index = 0; index < marks.length; index++) {
    const { node, block, owner: own } = marks[index]
    const owner = own.kind === 'op' ? (block.slowPath ?? own) : own
    const start = assembler.offsetOf(marks[index])
    const end = index + 1 < marks.length ? assembler.offsetOf(marks[index + 1]) : sizeBytes
    const resumes = owner.hasSpan === true
    // An op without bytes is still an occurrence of its tag, and shows in the listing.
    if (start === end && (resumes || owner.kind === 'alignment' || owner.kind === 'instrument')) continue
    owner.hasSpan = true
    const isOwnCode = owner.kind !== 'alignment' && (own.kind !== 'instrument' || own === node.owner)
    spans.push({
      start,
      end,
      kind: owner.kind,
      tag: owner.tag,
      resumes,
      text: !print ? '' : isOwnCode ? print(node) : owner.tag,
      opId: isOwnCode ? node.id : null,
      line: null,
      block: block.label,
      source: node.source,
      trapKind: node.name === 'trap' ? node.symbol : (TRAP_KINDS[node.name] ?? null)
    })
  }
  return spans
}

function describeBlock({ label, edges, loopDepth }: Block, start: number, end: number): EmittedBlock {
  return {
    name: label,
    successors: edges.map(({ to, weight }) => ({ to: to.label, weight })),
    loopDepth,
    frequency: null,
    start,
    end,
    edgeCounters: edges.map(({ probes }) => probes.find((probe) => probe.name === 'edge-counter')?.cell ?? -1)
  }
}

function tallySnippets(expansions: readonly Expansion[], spans: readonly CodeSpan[]): Tally[] {
  const tallies = new Map<string, Tally>()
  for (const { snippet: name } of expansions) {
    if (!tallies.has(name)) tallies.set(name, { name, bytes: 0, count: 0 })
    tallies.get(name)!.count++
  }
  for (const { start, end, kind, source } of spans) {
    if (kind === 'instrument' || kind === 'alignment') continue
    for (let within = source.expansion; within; within = within.parent)
      tallies.get(within.snippet)!.bytes += end - start
  }
  return [...tallies.values()]
}
