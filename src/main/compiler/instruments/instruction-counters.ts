import type { Context } from '../context'
import type { Graph } from '../graph'
import { newProbe } from './probes'

/**
 * Puts a counter op after each label. The emitter adds one wherever a branch inside an op's code starts a region of its
 * own, and gives them all their cells. The increments are zero until the code is assembled.
 */
export function addInstructionCounters(graph: Graph, { instruments }: Context): void {
  const categories = instruments.count.join(', ')
  for (const { nodes } of graph.blocks) {
    nodes.unshift(newProbe(graph, 'instruction-counter', 'count-instructions', nodes[0].source, categories, -1))
  }
}
