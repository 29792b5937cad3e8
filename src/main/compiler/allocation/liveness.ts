import type { Block, Graph } from '../graph'

/** For each block, by its index, the ids of the live registers. */
export interface Liveness {
  liveIn: number[][]
  liveOut: number[][]
}

/** Walks back from each use to the definitions that reach it, so the cost is the size of the answer. */
export function computeLiveness({ blocks, registers }: Graph): Liveness {
  /** By register id: the blocks that read it before they write it, and those that write it. */
  const readers = new Array<Block[] | null>(registers.length).fill(null)
  const writers = new Array<Block[] | null>(registers.length).fill(null)
  for (const block of blocks) {
    for (const { inputs, result } of block.nodes) {
      for (const input of inputs)
        if (input.kind === 'register' && !endsWith(writers[input.id], block)) note(readers, input.id, block)
      if (result) note(writers, result.id, block)
    }
  }

  const liveIn = blocks.map((): number[] => [])
  const liveOut = blocks.map((): number[] => [])
  // Each holds, for a block, the last register for which it was so.
  const writes = blocks.map(() => -1)
  const hasIn = blocks.map(() => -1)
  const hasOut = blocks.map(() => -1)
  readers.forEach((pending, id) => {
    if (!pending) return
    for (const block of writers[id] ?? []) writes[block.index] = id
    for (let block = pending.pop(); block; block = pending.pop()) {
      if (hasIn[block.index] === id) continue
      hasIn[block.index] = id
      liveIn[block.index].push(id)
      for (const predecessor of block.predecessors) {
        if (hasOut[predecessor.index] === id) continue
        hasOut[predecessor.index] = id
        liveOut[predecessor.index].push(id)
        if (writes[predecessor.index] !== id) pending.push(predecessor)
      }
    }
  })
  return { liveIn, liveOut }
}

function endsWith(blocks: Block[] | null, block: Block): boolean {
  return blocks !== null && blocks[blocks.length - 1] === block
}

function note(table: (Block[] | null)[], id: number, block: Block): void {
  const blocks = table[id]
  if (!blocks) table[id] = [block]
  else if (!endsWith(blocks, block)) blocks.push(block)
}
