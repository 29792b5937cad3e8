import type { Block, Graph } from '../graph'

/** For each block, by its index, the ids of the live registers. */
export interface Liveness {
  liveIn: number[][]
  liveOut: number[][]
}

/** Walks back from each use to the definitions that reach it, so the cost is the size of the answer. */
export function computeLiveness({ blocks, registers }: Graph): Liveness {
  const readers = new Array<Block[] | undefined>(registers.length)
  const writers = new Array<Block[] | undefined>(registers.length)
  /** The last block that read or wrote each register. */
  const touchedIn = new Int32Array(registers.length).fill(-1)
  const writtenIn = new Int32Array(registers.length).fill(-1)
  for (const block of blocks) {
    for (const { inputs, result } of block.nodes) {
      for (const input of inputs) {
        if (input.kind !== 'register' || touchedIn[input.id] === block.index) continue
        touchedIn[input.id] = block.index
        ;(readers[input.id] ??= []).push(block)
      }
      if (!result || writtenIn[result.id] === block.index) continue
      touchedIn[result.id] = writtenIn[result.id] = block.index
      ;(writers[result.id] ??= []).push(block)
    }
  }

  const liveIn = blocks.map((): number[] => [])
  const liveOut = blocks.map((): number[] => [])
  // Each holds, for a block, the last register for which it was so.
  const writes = new Int32Array(blocks.length).fill(-1)
  const hasIn = new Int32Array(blocks.length).fill(-1)
  const hasOut = new Int32Array(blocks.length).fill(-1)
  readers.forEach((pending, id) => {
    for (const block of writers[id] ?? []) writes[block.index] = id
    for (let block = pending?.pop(); block; block = pending!.pop()) {
      if (hasIn[block.index] === id) continue
      hasIn[block.index] = id
      liveIn[block.index].push(id)
      for (const predecessor of block.predecessors) {
        if (hasOut[predecessor.index] === id) continue
        hasOut[predecessor.index] = id
        liveOut[predecessor.index].push(id)
        if (writes[predecessor.index] !== id) pending!.push(predecessor)
      }
    }
  })
  return { liveIn, liveOut }
}
