import type { CodeBlock, Note } from '../../model/compilation'
import type { DecodedInstruction } from '../../x64/decoder'

export interface FlowEvidence {
  /** Those of the entry check and the main code, without padding. */
  instructions: readonly DecodedInstruction[]
  /** Each at the start of an instruction. */
  notes: readonly Note[]
  constants: ReadonlyMap<number, bigint>
  address: bigint
  verifiedEntry: number
}

const NO_RETURN = /^\{runtime_call .*(?:UncommonTrap|uncommon_trap|throw_)/
const IMPLICIT_EXCEPTION = /^implicit exception: dispatches to (0x[\da-f]+)/
const TABLE_ENTRY_BYTES = 8

/** HotSpot prints no blocks, so they are recovered from branches, jump tables and implicit null checks. */
export function recoverBlocks(evidence: FlowEvidence): CodeBlock[] {
  const { instructions, verifiedEntry } = evidence
  const exits = findExits(evidence)
  const leaders = new Set([0, verifiedEntry, ...[...exits.values()].flat()])
  const blocks: CodeBlock[] = []
  const targets: number[][] = []
  let ended = true
  for (const { offset, length } of instructions) {
    if (ended || leaders.has(offset)) {
      blocks.push({
        name: `B${blocks.length}`,
        start: offset,
        end: offset,
        successors: [],
        loopDepth: 0,
        frequency: null
      })
    }
    blocks[blocks.length - 1].end = offset + length
    targets[blocks.length - 1] = exits.get(offset) ?? [offset + length]
    ended = exits.has(offset)
  }

  const indexAt = new Map(blocks.map(({ start }, index) => [start, index]))
  const successors = targets.map((offsets) => [...new Set(offsets)].flatMap((offset) => indexAt.get(offset) ?? []))
  for (const [index, depth] of loopDepths(successors).entries()) {
    blocks[index].successors = successors[index].map((to) => ({ to: blocks[to].name, weight: null }))
    blocks[index].loopDepth = depth
  }
  return blocks
}

/** Where each instruction that ends a block can go. */
function findExits({ instructions, notes, constants, address }: FlowEvidence): Map<number, number[]> {
  const exits = new Map<number, number[]>()
  const noReturn = new Set(notes.filter(({ text }) => NO_RETURN.test(text)).map(({ offset }) => offset))
  const poolOffset = ({ dataTarget, immediates }: DecodedInstruction): number | undefined =>
    [dataTarget ?? 0, ...immediates.map(({ value }) => Number(value - address))].find((at) => constants.has(at))
  const poolUses = new Set(instructions.map(poolOffset))
  let table: number | undefined

  for (const instruction of instructions) {
    const { offset, length, flow, target } = instruction
    table = poolOffset(instruction) ?? table
    if (flow === 'branch' && target !== null) exits.set(offset, [offset + length, target])
    else if (flow === 'jump' && target !== null) exits.set(offset, [target])
    else if (flow === 'return' || flow === 'stop' || (flow === 'call' && noReturn.has(offset))) exits.set(offset, [])
    else if (flow === 'indirect-jump') {
      const cases: number[] = []
      // A table runs from the pool address that was loaded last to the next one that any instruction uses.
      for (let at = table; at !== undefined && constants.has(at); at += TABLE_ENTRY_BYTES) {
        if (at !== table && poolUses.has(at)) break
        cases.push(Number((constants.get(at) ?? 0n) - address))
      }
      exits.set(offset, cases)
      table = undefined
    }
  }

  const lengths = new Map(instructions.map(({ offset, length }) => [offset, length]))
  for (const { offset, text } of notes) {
    const handler = IMPLICIT_EXCEPTION.exec(text)?.[1]
    if (!handler) continue
    const others = exits.get(offset) ?? [offset + (lengths.get(offset) ?? 0)]
    exits.set(offset, [...others, Number(BigInt(handler) - address)])
  }
  return exits
}

/**
 * A loop is the target of a back edge of a depth-first search, with those of its descendants that lead back to it.
 * Jumping backward is not enough: slow paths lie after the code and return into it.
 */
function loopDepths(successors: readonly number[][]): number[] {
  const predecessors = successors.map((): number[] => [])
  for (const [from, targets] of successors.entries()) for (const to of targets) predecessors[to].push(from)

  const entered = successors.map(() => -1)
  const left = successors.map(() => -1)
  let clock = 0
  for (const root of successors.keys()) {
    const stack = [root]
    for (let block; (block = stack.pop()) !== undefined;) {
      if (block < 0) left[~block] = clock
      else if (entered[block] < 0) {
        entered[block] = clock++
        stack.push(~block)
        for (const next of successors[block]) stack.push(next)
      }
    }
  }

  const depths = successors.map(() => 0)
  for (const header of successors.keys()) {
    const isBelow = (block: number): boolean => entered[block] >= entered[header] && entered[block] < left[header]
    const body = new Set(predecessors[header].filter(isBelow))
    if (body.size === 0) continue
    for (const block of body) {
      if (block !== header) for (const before of predecessors[block]) if (isBelow(before)) body.add(before)
    }
    for (const block of body.add(header)) depths[block]++
  }
  return depths
}
