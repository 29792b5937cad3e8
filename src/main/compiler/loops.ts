import { append } from '../model/collections'
import type { Block, Graph, Loop } from './graph'

/**
 * Sets each block's innermost loop. A loop is the target of a back edge and the blocks that reach that edge without
 * passing it. An irreducible loop is known by the entry that a depth-first walk meets first.
 */
export function findLoops(graph: Graph): void {
  const order = graph.reversePostorder()
  const rank = new Int32Array(order.length)
  const latches = new Map<Block, Block[]>()
  order.forEach((block, index) => {
    rank[block.index] = index
    for (const { to, isBack } of block.edges) {
      if (isBack) append(latches, to, block)
    }
  })

  // Inner loops come first. A finished one stands in for all its blocks, so that each is walked once.
  const enclosing = new Map<Block, Block>()
  const outermost = (block: Block): Block => {
    let header = block
    for (let next = enclosing.get(header); next; next = enclosing.get(header)) header = next
    if (header !== block) enclosing.set(block, header)
    return header
  }
  const loops: Loop[] = []
  for (const header of [...latches.keys()].sort((a, b) => rank[b.index] - rank[a.index])) {
    const loop: Loop = { header, parent: null, depth: 1 }
    loops.push(loop)
    header.loop = loop
    const pending = latches.get(header)!
    while (pending.length > 0) {
      const block = outermost(pending.pop()!)
      if (rank[block.index] <= rank[header.index]) continue
      enclosing.set(block, header)
      if (block.loop) block.loop.parent = loop
      else block.loop = loop
      for (const predecessor of block.predecessors) pending.push(predecessor)
    }
  }
  for (const loop of loops.reverse()) loop.depth = 1 + (loop.parent?.depth ?? 0)
}

export function isInside(block: Block, loop: Loop): boolean {
  let around = block.loop
  while (around && around.depth > loop.depth) around = around.parent
  return around === loop
}

/** A guess at how often a block runs, for when there is no profile. */
export function guessFrequency(block: Block): number {
  return (1 << (3 * Math.min(block.loopDepth, 8))) / (block.slowPath ? 1000 : 1)
}
