import TinyQueue from 'tinyqueue'
import { append } from '../../model/collections'
import type { Block } from '../ir'
import { NEVER, type Draft } from '../syntax/draft'
import { quote } from '../syntax/faults'

// Finds reads of registers that are unset on some path. The need for a register spreads backwards from its reads and
// stops at its definitions, so the cost is that of the live ranges, and 32 registers share each walk as the bits of a
// word. A need that reaches the entry is an error; a walk forwards then finds the reads to blame.

/** A read that no definition in its own block comes before. */
interface ExposedRead {
  block: number
  opIndex: number
  input: number
}

export function checkUnset(draft: Draft, allParameters: boolean): void {
  const reads = new Map<number, ExposedRead[]>()
  const { registers, firstDefinitions, blocks } = draft
  const lastSetIn = new Int32Array(registers.length).fill(-1)
  const alwaysSet = firstDefinitions.map((first) => first < 0)
  let defined: string[] | undefined

  let opIndex = 0
  for (const block of blocks) {
    for (const { inputs, result } of block.ops) {
      for (let input = 0; input < inputs.length; input++) {
        const operand = inputs[input]
        if (operand.kind !== 'register' || alwaysSet[operand.id] || lastSetIn[operand.id] === block.id) continue
        if (firstDefinitions[operand.id] !== NEVER) append(reads, operand.id, { block: block.id, opIndex, input })
        else if (allParameters) {
          defined ??= registers.filter(({ id }) => firstDefinitions[id] !== NEVER).map(({ name }) => name)
          draft.scanner.faults.unknown(
            draft.tokenOf(opIndex, input),
            'register',
            operand.name,
            defined,
            'Nothing sets it.'
          )
        }
      }
      if (result) lastSetIn[result.id] = block.id
      if (result && block.id === 0) alwaysSet[result.id] = true
      opIndex++
    }
  }
  if (reads.size > 0 && allParameters) checkPaths(draft, reads)
}

function checkPaths(draft: Draft, reads: ReadonlyMap<number, ExposedRead[]>): void {
  const { blocks } = draft
  const setIn = new Map<number, number[]>()
  for (const { id, ops } of blocks)
    for (const { result } of ops) if (result && reads.has(result.id)) append(setIn, result.id, id)

  const successors = blocks.map(successorsOf)
  const rank = postorder(successors)
  const predecessors = blocks.map((): number[] => [])
  successors.forEach((targets, from) => rank[from] >= 0 && targets.forEach((to) => predecessors[to].push(from)))

  const sets = new Int32Array(blocks.length)
  const needs = new Flow(
    predecessors,
    (a, b) => rank[a] - rank[b],
    (_, to) => sets[to]
  )
  const unset = new Flow(
    successors,
    (a, b) => rank[b] - rank[a],
    (from) => sets[from]
  )
  const ids = [...reads.keys()]
  for (let first = 0; first < ids.length; first += 32) {
    const group = ids.slice(first, first + 32)
    group.forEach((id, bit) => {
      for (const block of setIn.get(id)!) sets[block] |= 1 << bit
      for (const { block } of reads.get(id)!) if (rank[block] >= 0) needs.add(block, 1 << bit)
    })
    needs.spread()
    if (needs.bits[0] !== 0) {
      unset.add(0, needs.bits[0])
      unset.spread()
      group.forEach((id, bit) => {
        for (const read of reads.get(id)!) if (unset.bits[read.block] & (1 << bit)) report(draft, read)
      })
      unset.clear()
    }
    needs.clear()
    for (const id of group) for (const block of setIn.get(id)!) sets[block] = 0
  }
}

function report(draft: Draft, { block, opIndex, input }: ExposedRead): void {
  const token = draft.tokenOf(opIndex, input)
  const cause =
    block === 0 ? 'is read before it is set' : `is unset on some path to ${quote(draft.blocks[block].label)}`
  draft.scanner.faults.add(token, `${quote(token.name)} ${cause}.`)
}

/** Bits that hold at the start of each block, and spread along `edges` unless `stops` has them. */
class Flow {
  readonly bits: Int32Array
  private readonly queued: Uint8Array
  private readonly queue: TinyQueue<number>
  private readonly touched: number[] = []

  constructor(
    private readonly edges: readonly number[][],
    order: (a: number, b: number) => number,
    private readonly stops: (from: number, to: number) => number
  ) {
    this.bits = new Int32Array(edges.length)
    this.queued = new Uint8Array(edges.length)
    this.queue = new TinyQueue<number>([], order)
  }

  add(block: number, bits: number): void {
    if ((bits & ~this.bits[block]) === 0) return
    if (this.bits[block] === 0) this.touched.push(block)
    this.bits[block] |= bits
    if (!this.queued[block]) this.queue.push(block)
    this.queued[block] = 1
  }

  spread(): void {
    for (let from = this.queue.pop(); from !== undefined; from = this.queue.pop()) {
      this.queued[from] = 0
      for (const to of this.edges[from]) this.add(to, this.bits[from] & ~this.stops(from, to))
    }
  }

  clear(): void {
    for (const block of this.touched.splice(0)) this.bits[block] = 0
  }
}

/** After an error, a block may lack its terminator, and a target its label. */
function successorsOf({ ops }: Block): number[] {
  return (ops.at(-1)?.targets ?? []).map(({ id }) => id).filter((id) => id >= 0)
}

/** Each block's place in a postorder from the entry, or -1 if it cannot be reached. */
function postorder(successors: readonly number[][]): Int32Array {
  const rank = new Int32Array(successors.length).fill(-1)
  const taken = new Int32Array(successors.length).fill(-1)
  const path = [0]
  taken[0] = 0
  for (let finished = 0; path.length > 0;) {
    const block = path.at(-1)!
    const next = successors[block][taken[block]++]
    if (next === undefined) rank[path.pop()!] = finished++
    else if (taken[next] < 0) {
      taken[next] = 0
      path.push(next)
    }
  }
  return rank
}
