import type { Box, GraphLayout, GraphShape } from './graph-shape'

/*
 * A layout for graphs of any size. Blocks stand in rows by their longest path from the entry. An edge that passes a
 * row runs down a lane to the left, which all edges to its target share, so that it costs the same however long it is.
 */

const BLOCK_GAP = 18
const ROW_GAP = 40
const LANE_WIDTH = 8
const MARGIN = 12

/** How far below a row the edges run sideways: out to a lane, to the next row, and in from a lane. */
const TRACKS = { out: 14, next: 22, in: 30 }

/**
 * Each block's row. Without its back edges the graph has no cycle. Blocks that no edge from the entry leads to, such as
 * exception handlers, stand just above where they lead, and push nothing down.
 */
export function rankBlocks({ blocks, edges }: GraphShape): Map<string, number> {
  interface Node {
    rank: number
    reached: boolean
    waiting: number
    successors: Node[]
  }
  const nodes = new Map(
    blocks.map(({ name }, index): [string, Node] => [
      name,
      { rank: 0, reached: index === 0, waiting: 0, successors: [] }
    ])
  )
  for (const { from, to, back } of edges) {
    if (back) continue
    nodes.get(from)!.successors.push(nodes.get(to)!)
    nodes.get(to)!.waiting++
  }
  const order = [...nodes.values()].filter(({ waiting }) => waiting === 0)
  for (const { rank, reached, successors } of order) {
    for (const next of successors) {
      if (reached && !next.reached) Object.assign(next, { reached, rank: 0 })
      if (reached === next.reached) next.rank = Math.max(next.rank, rank + 1)
      if (--next.waiting === 0) order.push(next)
    }
  }
  const bottom = order.reduce((most, { rank }) => Math.max(most, rank), 0)
  for (const node of order.filter(({ reached }) => !reached).reverse()) {
    node.rank = Math.max(
      node.rank,
      node.successors.reduce((least, { rank }) => Math.min(least, rank - 1), bottom)
    )
  }
  return new Map(Array.from(nodes, ([name, { rank }]) => [name, rank]))
}

export function layOutInLanes(shape: GraphShape, ranks: Map<string, number>): GraphLayout {
  const { lanes, laneCount } = assignLanes(shape, ranks)
  const left = MARGIN + (laneCount + 1) * LANE_WIDTH
  const rowEnds: number[] = []
  const boxes = new Map<string, Box>()
  for (const { name, width, height } of shape.blocks) {
    const rank = ranks.get(name)!
    const x = rowEnds[rank] ?? left
    rowEnds[rank] = x + width + BLOCK_GAP
    boxes.set(name, { x, y: ROW_GAP / 2 + rank * (height + ROW_GAP), width, height })
  }

  const entries = new Map<string, number>()
  for (const { to } of shape.edges) entries.set(to, (entries.get(to) ?? 0) + 1)

  const edges = shape.edges.map((edge) => {
    const [from, to] = [boxes.get(edge.from)!, boxes.get(edge.to)!]
    const bottom = from.y + from.height
    const lane = passesRows(edge, ranks) ? lanes.get(bundleOf(edge)) : undefined
    const portOf = ({ x, width }: Box): number => x + width * (lane === undefined ? 0.6 : 0.2)
    const [start, end] = [portOf(from), portOf(to)]
    const [out, into] =
      lane === undefined
        ? [bottom + TRACKS.next, bottom + TRACKS.next]
        : [bottom + TRACKS.out, to.y - ROW_GAP + TRACKS.in]
    const side = lane === undefined ? end : left - (lane + 1) * LANE_WIDTH
    const points = [
      { x: start, y: bottom },
      { x: start, y: out },
      { x: side, y: out },
      { x: side, y: into },
      { x: end, y: into },
      { x: end, y: to.y }
    ]
    // Edges that meet run together, so their labels stand where they start.
    const isAlone = lane === undefined && entries.get(edge.to) === 1
    return { points, label: isAlone ? { x: end + 22, y: to.y - 5 } : { x: start + 18, y: bottom + 11 } }
  })

  const blocks = [...boxes.values()]
  return {
    width: rowEnds.reduce((most, end) => Math.max(most, end), 0),
    height: blocks.reduce((most, { y, height }) => Math.max(most, y + height), 0) + ROW_GAP / 2,
    blocks,
    loops: [],
    edges
  }
}

type Edge = GraphShape['edges'][number]

function passesRows({ from, to }: Edge, ranks: Map<string, number>): boolean {
  return ranks.get(to) !== ranks.get(from)! + 1
}

function bundleOf({ to, back }: Edge): string {
  return `${back ? 'up' : 'down'} ${to}`
}

/** Gives each bundle the nearest lane that is free along it. Gap `n` lies above row `n`. */
function assignLanes(
  { edges }: GraphShape,
  ranks: Map<string, number>
): { lanes: Map<string, number>; laneCount: number } {
  const extents = new Map<string, { first: number; last: number }>()
  for (const edge of edges.filter((each) => passesRows(each, ranks))) {
    const gaps = [ranks.get(edge.from)! + 1, ranks.get(edge.to)!]
    const { first, last } = extents.get(bundleOf(edge)) ?? { first: Infinity, last: 0 }
    extents.set(bundleOf(edge), { first: Math.min(first, ...gaps), last: Math.max(last, ...gaps) })
  }
  const lanes = new Map<string, number>()
  const laneEnds: number[] = []
  // Taking the earliest end first puts inner loops nearest to their blocks.
  for (const [bundle, { first, last }] of [...extents].sort(([, a], [, b]) => a.last - b.last || b.first - a.first)) {
    const free = laneEnds.findIndex((end) => end < first)
    const lane = free < 0 ? laneEnds.length : free
    laneEnds[lane] = last
    lanes.set(bundle, lane)
  }
  return { lanes, laneCount: laneEnds.length }
}
