import { append } from '../../model/collections'
import { Block, Edge, type Graph, type Node, type Source } from '../graph'
import { guessFrequency } from '../loops'
import { argumentLocations, isRegister, NOWHERE, type Location } from '../machine'
import { lowerBound, type Lifetime } from './interval'
import type { Liveness } from './liveness'
import { sequenceMoves, type Move } from './parallel-moves'
import { READ, STEP, WRITE, type Timeline } from './timeline'

type Moves = Move<Lifetime>[]

const TAGS = { spill: '<spill>', reload: '<reload>', copy: '<move>' }

/** Writes the allocation into the nodes, and adds the moves between the intervals of each lifetime. */
export class Resolver {
  /** By register id, for a lifetime that was split: where each of its intervals starts, and its location. */
  private readonly pieces: ({ starts: number[]; locations: Location[] } | null)[]
  private readonly gapMoves = new Map<number, Moves>()
  private readonly edgeMoves = new Map<Edge, Moves>()
  /** By register id: what storing it on each way into its slot costs, less what storing it after each write does. */
  private readonly savings: Float64Array

  constructor(
    private readonly graph: Graph,
    private readonly lifetimes: readonly Lifetime[],
    private readonly liveness: Liveness,
    private readonly timeline: Timeline
  ) {
    this.pieces = new Array(lifetimes.length).fill(null)
    this.savings = new Float64Array(lifetimes.length)
  }

  run(): void {
    for (const lifetime of this.lifetimes) if (lifetime.first?.next) this.connectIntervals(lifetime)
    if (this.pieces.some(Boolean)) for (const block of this.graph.blocks) this.connectEdges(block)
    for (const block of this.graph.blocks) this.rewrite(block)
    this.receiveParameters()
    if (this.edgeMoves.size > 0) this.placeEdgeMoves()
  }

  private locationAt(lifetime: Lifetime, position: number): Location {
    const pieces = this.pieces[lifetime.register.id]
    return pieces ? pieces.locations[lowerBound(pieces.starts, position + 1) - 1] : lifetime.first!.location
  }

  private isStoredWhenWritten(lifetime: Lifetime): boolean {
    return this.savings[lifetime.register.id] > 0
  }

  private record<K>(table: Map<K, Moves>, key: K, move: Move<Lifetime>, frequency: number): void {
    if (move.from === move.to) return
    append(table, key, move)
    if (!isRegister(move.to)) this.savings[move.value.register.id] += frequency
  }

  private connectIntervals(lifetime: Lifetime): void {
    const { timeline } = this
    const pieces = (this.pieces[lifetime.register.id] = { starts: [] as number[], locations: [] as Location[] })
    for (let interval = lifetime.first; interval; interval = interval.next) {
      const { previous, start, location } = interval
      pieces.starts.push(start)
      pieces.locations.push(location)
      if (previous?.end !== start || start === timeline.blockStarts[timeline.blockAt(start).index]) continue
      this.record(
        this.gapMoves,
        start,
        { from: previous.location, to: location, value: lifetime },
        timeline.frequencyAt(start)
      )
    }
    const writes = lifetime.uses.filter((use) => use % STEP === WRITE)
    for (const write of lifetime.starts[0] === 0 ? [0, ...writes] : writes) {
      if (isRegister(this.locationAt(lifetime, write)))
        this.savings[lifetime.register.id] -= timeline.frequencyAt(write)
    }
  }

  private connectEdges(block: Block): void {
    const { blockStarts } = this.timeline
    for (const edge of block.edges) {
      const frequency = Math.min(guessFrequency(block), guessFrequency(edge.to))
      for (const id of this.liveness.liveIn[edge.to.index]) {
        const value = this.lifetimes[id]
        if (!value.first!.next) continue
        const from = this.locationAt(value, blockStarts[block.index + 1] - 1)
        this.record(
          this.edgeMoves,
          edge,
          { from, to: this.locationAt(value, blockStarts[edge.to.index]), value },
          frequency
        )
      }
    }
  }

  private rewrite(block: Block): void {
    const nodes: Node[] = []
    let gap = this.timeline.blockStarts[block.index]
    for (const node of block.nodes) {
      const moves = this.gapMoves.get(gap)
      if (moves) for (const move of this.nodesFor(moves, node.source)) nodes.push(move)
      node.locations = this.locateInputs(node, gap, moves)
      nodes.push(node)
      if (node.result) {
        const value = this.lifetimes[node.result.id]
        const from = (node.resultLocation = this.locationAt(value, gap + WRITE))
        if (this.isStoredWhenWritten(value) && isRegister(from))
          nodes.push(this.nodeFor({ from, to: value.slot, value }, node.source))
      }
      gap += STEP
    }
    block.nodes = nodes
  }

  private locateInputs({ inputs }: Node, gap: number, moves: Moves | undefined): Location[] {
    const locations = new Array<Location>(inputs.length)
    for (let index = 0; index < inputs.length; index++) {
      const input = inputs[index]
      const value = input.kind === 'register' ? this.lifetimes[input.id] : null
      locations[index] = value
        ? ((moves && justSpilledFrom(value, moves)) ?? this.locationAt(value, gap + READ))
        : NOWHERE
    }
    return locations
  }

  private receiveParameters(): void {
    const moves = argumentLocations(this.graph.parameters).flatMap((from, id): Moves => {
      const value = this.lifetimes[id]
      if (value.starts[0] !== 0) return []
      const places = new Set([value.first!.location, ...(this.isStoredWhenWritten(value) ? [value.slot] : [])])
      return [...places].map((to) => ({ from, to, value }))
    })
    const entry = this.graph.blocks[0]
    const [enter, ...rest] = entry.nodes
    entry.nodes = [enter, ...sequenceMoves(moves).map((move) => this.nodeFor(move, enter.source)), ...rest]
  }

  /** Moves go at the end of a block with one way out, at the start of one with one way in, or into a new block. */
  private placeEdgeMoves(): void {
    const { graph } = this
    const before = new Map<Block, Block[]>()
    const elsewhere: Block[] = []
    for (const block of graph.blocks) {
      const { terminator } = block
      let detours: Map<Block, Block> | undefined
      for (const edge of terminator.edges) {
        if (!this.edgeMoves.has(edge)) continue
        const { to } = edge
        const detour = detours?.get(to)
        const moves = detour ? [] : this.nodesFor(this.edgeMoves.get(edge)!, terminator.source)
        if (detour) edge.to = detour
        else if (moves.length === 0) continue
        else if (terminator.name === 'jump') block.nodes = [...block.nodes.slice(0, -1), ...moves, terminator]
        else if (to.predecessors.length === 1) to.nodes = [...moves, ...to.nodes]
        else {
          ;(detours ??= new Map()).set(to, (edge.to = this.newDetour(block, to, moves)))
          const fallsIn = to.index === block.index + 1 || (to.index <= block.index && !before.has(to))
          if (!fallsIn || !edge.to.slowPath !== !to.slowPath) elsewhere.push(edge.to)
          else before.set(to, [...(before.get(to) ?? []), edge.to])
        }
      }
    }
    const blocks = [...graph.blocks.flatMap((block) => [...(before.get(block) ?? []), block]), ...elsewhere]
    graph.blocks = blocks.sort((a, b) => Number(a.slowPath !== null) - Number(b.slowPath !== null))
    graph.relink()
  }

  private newDetour(from: Block, to: Block, moves: Node[]): Block {
    const detour = new Block(`${from.label}->${to.label}`, from.slowPath ?? to.slowPath)
    const jump = this.graph.newNode('jump', from.terminator.source, from.terminator.owner)
    jump.edges = [new Edge(to)]
    detour.nodes = [...moves, jump]
    detour.loop = from.loopDepth < to.loopDepth ? from.loop : to.loop
    return detour
  }

  private nodesFor(moves: Moves, source: Source): Node[] {
    const needed = moves.filter(({ to, value }) => isRegister(to) || !this.isStoredWhenWritten(value))
    return sequenceMoves(needed).map((move) => this.nodeFor(move, source))
  }

  private nodeFor({ from, to, value: { register } }: Move<Lifetime>, source: Source): Node {
    const name = !isRegister(to) ? 'spill' : isRegister(from) ? 'copy' : 'reload'
    const node = this.graph.newNode(
      name,
      source,
      { tag: TAGS[name], kind: name === 'copy' ? 'op' : 'spill' },
      register,
      [register]
    )
    node.locations = [from]
    node.resultLocation = to
    return node
  }
}

/** A value that was spilled in this very gap is still in its register, unless another took its place. */
function justSpilledFrom(lifetime: Lifetime, moves: Moves): Location | undefined {
  const spill = moves.find(({ value, to }) => value === lifetime && !isRegister(to))
  return spill && !moves.some(({ to }) => to === spill.from) ? spill.from : undefined
}
