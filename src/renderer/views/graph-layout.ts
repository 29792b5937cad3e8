import type { ElkExtendedEdge, ElkNode, ElkPoint } from 'elkjs/lib/elk-api'
import workerUrl from 'elkjs/lib/elk-worker.min.js?url'
import type { GraphBlock, GraphEdge, GraphView } from '../../main/workspace/inspection/graph-view'
import { formatShort } from '../ui/format'

export interface Box extends ElkPoint {
  width: number
  height: number
}

/** Positions alone, so that new counts can be drawn on the same layout. */
export interface GraphLayout {
  width: number
  height: number
  /** In the order of the view's own lists. */
  blocks: Box[]
  loops: Box[]
  edges: { points: ElkPoint[]; label: ElkPoint | undefined }[]
}

/** What a layout depends on. */
export interface GraphShape {
  blocks: { name: string; loop: string | null; width: number }[]
  edges: (Omit<GraphEdge, 'weight'> & { labelled: boolean })[]
  loops: GraphView['loops']
}

const BLOCK_HEIGHT = 36
const CHARACTER_WIDTH = 7
const LABEL_SIZE = { width: 36, height: 12 }

const LAYERS = {
  'elk.algorithm': 'layered',
  'elk.direction': 'DOWN',
  'elk.spacing.nodeNode': '18',
  'elk.spacing.edgeNode': '12',
  'elk.spacing.edgeLabel': '3',
  'elk.layered.spacing.nodeNodeBetweenLayers': '14',
  'elk.layered.spacing.edgeNodeBetweenLayers': '10',
  'elk.layered.thoroughness': '2'
}

export function captionOf({ size, times }: GraphBlock): string {
  return times === null ? size : `${size} · ×${formatShort(times)}`
}

/** Widths leave room for any caption, so that an edit that changes only sizes and counts moves nothing. */
export function shapeOf({ blocks, edges, loops, basis }: GraphView): GraphShape {
  const leastWidth = basis ? 96 : 60
  return {
    blocks: blocks.map(({ name, loop }) => ({
      name,
      loop,
      width: Math.max(name.length * CHARACTER_WIDTH + 16, leastWidth)
    })),
    edges: edges.map(({ weight, ...edge }) => ({ ...edge, labelled: weight !== null })),
    loops
  }
}

/** Lays the graph out in a worker, which an abort ends at once. */
export async function layOut(shape: GraphShape, signal: AbortSignal): Promise<GraphLayout> {
  const { default: Elk } = await import('elkjs/lib/elk-api')
  signal.throwIfAborted()
  const elk = new Elk({ workerFactory: () => new Worker(workerUrl) })
  signal.addEventListener('abort', () => elk.terminateWorker())
  try {
    return fromElk(shape, await elk.layout(toElk(shape)))
  } finally {
    elk.terminateWorker()
  }
}

/** A loop is a node around its blocks. Back edges go in reversed, so that all control flows down but theirs. */
function toElk({ blocks, edges, loops }: GraphShape): ElkNode {
  const loopOptions = { ...LAYERS, 'elk.padding': '[top=18,left=10,bottom=10,right=10]' }
  const groups = new Map<string | null, ElkNode & { children: ElkNode[] }>(
    loops.map(({ header }, index) => [header, { id: `loop${index}`, children: [], layoutOptions: loopOptions }])
  )
  const ids = new Map(blocks.map(({ name }, index) => [name, `block${index}`]))
  const root = {
    id: 'root',
    children: [],
    edges: edges.map(({ from, to, back, labelled }, index): ElkExtendedEdge => ({
      id: `edge${index}`,
      sources: [ids.get(back ? to : from) ?? ''],
      targets: [ids.get(back ? from : to) ?? ''],
      labels: labelled ? [{ text: 'weight', ...LABEL_SIZE }] : [],
      layoutOptions: { 'elk.layered.priority.straightness': back ? '0' : '1' }
    })),
    layoutOptions: {
      ...LAYERS,
      'elk.hierarchyHandling': 'INCLUDE_CHILDREN',
      'elk.json.shapeCoords': 'ROOT',
      'elk.json.edgeCoords': 'ROOT'
    }
  }
  groups.set(null, root)
  for (const [index, { loop, width }] of blocks.entries()) {
    groups.get(loop)?.children.push({ id: `block${index}`, width, height: BLOCK_HEIGHT })
  }
  for (const { header, parent } of loops) {
    const group = groups.get(header)
    if (group) groups.get(parent)?.children.push(group)
  }
  return root
}

function fromElk({ blocks, edges, loops }: GraphShape, root: ElkNode): GraphLayout {
  const nodes = new Map([[root.id, root]])
  for (const { children = [] } of nodes.values()) for (const child of children) nodes.set(child.id, child)
  const boxOf = (id: string): Box => {
    const { x = 0, y = 0, width = 0, height = 0 } = nodes.get(id) ?? {}
    return { x, y, width, height }
  }
  return {
    ...boxOf(root.id),
    blocks: blocks.map((_, index) => boxOf(`block${index}`)),
    loops: loops.map((_, index) => boxOf(`loop${index}`)),
    edges: (root.edges ?? []).map(({ sections = [], labels = [] }, index) => {
      const points = sections.flatMap(({ startPoint, bendPoints = [], endPoint }) => [
        startPoint,
        ...bendPoints,
        endPoint
      ])
      const [label] = labels.map(({ x = 0, y = 0 }) => ({ x: x + LABEL_SIZE.width / 2, y: y + LABEL_SIZE.height - 2 }))
      return { points: edges[index].back ? points.reverse() : points, label }
    })
  }
}
