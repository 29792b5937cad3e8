import type { Context } from '../context'
import type { Block, Graph } from '../graph'
import { newProbe } from './probes'

/**
 * Puts a counter op after each label. The emitter adds one wherever a branch inside an op's code starts a region of its
 * own, and gives them all their cells. The increments are zero until the code is assembled.
 */
export function addInstructionCounters(graph: Graph, { instruments, isPatched }: Context): void {
  const categories = instruments.count.join(', ')
  for (const block of graph.blocks) {
    if (!isPatched && followsCheck(block)) continue
    const { nodes } = block
    nodes.unshift(newProbe(graph, 'instruction-counter', 'count-instructions', nodes[0].source, categories, -1))
  }
}

/**
 * A failed check ends the run, so the code after a check shares the counter before it, which halves the counters of an
 * array loop. The trap tells which check failed, and what it skipped is taken off then.
 */
function followsCheck({ predecessors, index }: Block): boolean {
  if (predecessors.length !== 1 || predecessors[0].index !== index - 1) return false
  const { name, source, edges } = predecessors[0].terminator
  const failure = edges.find(({ to }) => to.index !== index)?.to
  if (name !== 'branch' || !source.builtIn || !failure?.slowPath) return false
  return failure.terminator.name === 'trap' && failure.predecessors.length === 1
}
