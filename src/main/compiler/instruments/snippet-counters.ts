import type { Func } from '../../lir/ir'
import type { Context } from '../context'
import type { Graph } from '../graph'
import { instrumentOwner, type Probes } from './probes'

export function counterKey(symbol: string, root: Func): string {
  return `${symbol} ${root.name}`
}

/** Gives each `count` a cell; without one it emits nothing. Counters of one name are added up when they are read. */
export function addSnippetCounters(graph: Graph, _: Context, probes: Probes): void {
  for (const node of graph.blocks.flatMap((block) => block.nodes)) {
    if (node.name !== 'count') continue
    const { symbol, source } = node
    const key = counterKey(symbol, source.root)
    if (!probes.snippetCounters.has(key))
      probes.snippetCounters.set(key, { symbol, root: source.root, cell: probes.reserve(1) })
    node.cell = probes.snippetCounters.get(key)!.cell
    node.owner = instrumentOwner('snippet-counter')
  }
}
