import { allowedAt, constraintsOf } from '../constraints'
import type { Graph, Node } from '../graph'
import { argumentLocations, FIRST_SLOT, isRegister, NOWHERE, type Location } from '../machine'
import { Interval, Lifetime } from './interval'
import type { Liveness } from './liveness'
import { CLOBBER, READ, STEP, WRITE, type Timeline } from './timeline'

export interface Lifetimes {
  /** By register id. */
  lifetimes: Lifetime[]
  /** For each machine register, the positions at which a node destroys it. */
  clobbers: number[][]
}

/** Goes through the nodes backwards, so each list is built in reverse and the earliest hint wins. */
export function buildLifetimes(graph: Graph, { liveOut }: Liveness, timeline: Timeline): Lifetimes {
  const lifetimes = graph.registers.map((register) => new Lifetime(register))
  const clobbers = Array.from({ length: FIRST_SLOT }, (): number[] => [])

  const visit = (node: Node, gap: number, blockStart: number): void => {
    const constraints = constraintsOf(node)
    const { result, inputs } = node
    for (const register of constraints.clobbers) clobbers[register].push(gap + CLOBBER)
    if (result) {
      const lifetime = lifetimes[result.id]
      const fitsSlot = constraints.result === 'slot' || (constraints.result === 'slot-in-place' && result === inputs[0])
      write(lifetime, gap + WRITE)
      use(lifetime, gap + WRITE, !fitsSlot)
      hint(lifetime, constraints.resultHint?.(node))
    }
    const hints = constraints.inputHints?.(node)
    for (let index = 0; index < inputs.length; index++) {
      const input = inputs[index]
      if (input.kind !== 'register') continue
      const lifetime = lifetimes[input.id]
      const allowed = allowedAt(node, constraints, index)
      // What is updated in place keeps one range, and so one location, through the node.
      const isUpdated = input === result && constraints.clobbers.length === 0
      extend(lifetime, blockStart, gap + (isUpdated ? WRITE : READ + 1))
      if (allowed !== 'observed') use(lifetime, gap + READ, allowed === 'register')
      hint(lifetime, hints?.[index])
      if (result && input !== result && index === 0 && input.type === result.type)
        lifetime.partner = lifetimes[result.id]
    }
  }

  for (const { index, nodes } of graph.blocks.toReversed()) {
    const start = timeline.blockStarts[index]
    for (const id of liveOut[index]) extend(lifetimes[id], start, timeline.blockStarts[index + 1])
    for (let at = nodes.length - 1; at >= 0; at--) visit(nodes[at], start + at * STEP, start)
  }
  argumentLocations(graph.parameters).forEach((location, id) => hint(lifetimes[id], location))

  for (const positions of clobbers) positions.reverse()
  for (const lifetime of lifetimes) {
    const { starts, ends, uses, registerUses, weights } = lifetime
    if (starts.length === 0) continue
    starts.reverse()
    ends.reverse()
    registerUses.reverse()
    for (const position of uses.reverse()) weights.push(weights[weights.length - 1] + timeline.frequencyAt(position))
    lifetime.first = new Interval(lifetime, starts[0], ends[ends.length - 1])
  }
  return { lifetimes, clobbers }
}

function extend({ starts, ends }: Lifetime, start: number, end: number): void {
  const last = starts.length - 1
  if (last >= 0 && starts[last] <= end) starts[last] = start
  else {
    starts.push(start)
    ends.push(end)
  }
}

/** A value that nothing reads still needs a place to be written to. */
function write({ starts, ends }: Lifetime, position: number): void {
  const last = starts.length - 1
  if (last >= 0 && starts[last] <= position) starts[last] = position
  else {
    starts.push(position)
    ends.push(position + 1)
  }
}

function use(lifetime: Lifetime, position: number, needsRegister: boolean): void {
  lifetime.uses.push(position)
  if (needsRegister) lifetime.registerUses.push(position)
}

function hint(lifetime: Lifetime, location: Location = NOWHERE): void {
  if (isRegister(location)) lifetime.hint = location
}
