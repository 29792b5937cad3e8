import type { Graph, Node } from '../../src/main/compiler/graph'

// Validates an allocation by tracking which virtual registers' current values each location holds. It knows the
// calling convention and what each instruction destroys by itself, and uses none of the allocator's analyses.

type State = Map<number, Set<number>>

const [RAX, RCX, RDX, RSP, R11, R15, XMM0, XMM15] = [0, 1, 2, 4, 11, 15, 16, 31]
const INTEGER_ARGUMENTS = [7, 6, RDX, RCX, 8, 9]
const SURVIVES_CALLS = [3, 5, 12, 13, 14]
const VOLATILE = [...Array(32).keys()].filter((register) => !SURVIVES_CALLS.includes(register))

const isFloat = ({ type }: { type: string }) => type.startsWith('f')
const isMove = ({ name }: Node) => name === 'spill' || name === 'reload' || name === 'copy'

function destroyedBy(node: Node) {
  if (node.name.endsWith('call')) return VOLATILE
  if (/^(u?div|u?rem|u?mulhi)$/.test(node.name) && !isFloat(node.inputs[0])) return [RAX, RDX]
  if (/^(shl|sar|shr)$/.test(node.name) && node.inputs[1].kind !== 'constant') return [RCX]
  return []
}

function step(state: State, node: Node, complain: (message: string) => void) {
  node.inputs.forEach((input, index) => {
    if (input.kind !== 'register') return
    const location = node.locations[index]
    if (!state.get(location)?.has(input.id)) complain(`${input.name} is not at ${location}`)
    if (node.addressAt >= 0 && index >= node.addressAt && (location < 0 || location >= XMM0))
      complain('address in memory')
  })
  if (isMove(node)) return void state.set(node.resultLocation, new Set(state.get(node.locations[0])))
  for (const register of [...destroyedBy(node), R11, XMM15]) state.delete(register)
  if (!node.result) return
  const location = node.resultLocation
  if (location < 0 || [RSP, R11, R15, XMM15].includes(location)) complain(`the result is at ${location}`)
  if (location < 32 && location >= XMM0 !== isFloat(node.result)) complain('the result is in the wrong register class')
  for (const held of state.values()) held.delete(node.result.id)
  state.set(location, new Set([node.result.id]))
}

export function checkAllocation(graph: Graph) {
  const next = { integer: 0, float: 0, stack: 0 }
  const entry: State = new Map()
  for (const parameter of graph.parameters) {
    const register = isFloat(parameter)
      ? next.float < 8
        ? XMM0 + next.float++
        : undefined
      : INTEGER_ARGUMENTS[next.integer++]
    entry.set(register ?? -2 - next.stack++, new Set([parameter.id]))
  }

  const copy = (state: State): State => new Map([...state].map(([location, held]) => [location, new Set(held)]))
  const atStart = new Map([[graph.blocks[0], entry]])
  const pending = new Set([graph.blocks[0]])
  for (const block of pending) {
    pending.delete(block)
    const state = copy(atStart.get(block)!)
    for (const node of block.nodes) step(state, node, () => {})
    for (const { to } of block.edges) {
      const known = atStart.get(to)
      if (!known) pending.add(to)
      if (!known) atStart.set(to, copy(state))
      for (const [location, held] of known ?? []) {
        for (const id of held) if (!state.get(location)?.has(id) && held.delete(id)) pending.add(to)
      }
    }
  }

  const complaints: string[] = []
  for (const [block, state] of atStart) {
    for (const node of block.nodes) {
      const complain = (message: string) =>
        complaints.push(`${graph.func.name} ${block.label} ${node.name}: ${message}`)
      step(state, node, complain)
      if (SURVIVES_CALLS.includes(node.resultLocation) && !graph.frame!.saved.includes(node.resultLocation))
        complain('not saved')
    }
  }
  return complaints
}
