import type { Instruments } from '../../model/run'
import type { Context } from '../context'
import type { Graph, Node } from '../graph'
import { edgeName, instrumentOwner, newProbe, type Probes } from './probes'

/** The cells of a `vcall` or `instanceof` site, from its first. A row is an address, 0 while free, and a count. */
export interface SiteLayout {
  count: number
  nonprofiledCount: number
  nullSeen: number
  receivers: number
  methods: number
  size: number
}

export const MAX_PROFILE_WIDTH = 64

export function siteLayout({ typeWidth, methodWidth }: Instruments): SiteLayout {
  const methods = 3 + 2 * typeWidth
  return { count: 0, nonprofiledCount: 1, nullSeen: 2, receivers: 3, methods, size: methods + 2 * methodWidth }
}

export function addMethodProfile(graph: Graph, { instruments }: Context, probes: Probes): void {
  const siteCell = ({ source: { op, func } }: Node): number => {
    if (!probes.sites.has(op!)) probes.sites.set(op!, { func, cell: probes.reserve(siteLayout(instruments).size) })
    return probes.sites.get(op!)!.cell
  }
  const withProbe = (node: Node): Node[] => {
    if (node.name === 'type-check')
      return [Object.assign(node, { cell: siteCell(node), owner: instrumentOwner('method-profile') })]
    if (node.name !== 'vcall') return [node]
    const probe = newProbe(graph, 'method-profile', 'profile-call', node.source, node.symbol, siteCell(node))
    probe.inputs = node.inputs.slice(0, 1)
    probe.locations = node.locations.slice(0, 1)
    probe.displacement = node.displacement
    return [probe, node]
  }

  for (const block of graph.blocks) {
    block.nodes = block.nodes.flatMap(withProbe)
    for (const edge of block.edges) {
      if (!edge.from || (edge.from.ops.at(-1)!.name === 'jump' && !edge.isBack)) continue
      const { source } = block.terminator
      const { cell } = probes.takenCounts.intern(block, edge, () => ({ cell: probes.reserve(1), isBack: edge.isBack }))
      const name = edgeName({ func: source.func, from: edge.from, index: edge.index }, graph.func)
      edge.probes = [...edge.probes, newProbe(graph, 'method-profile', 'profile-count', source, name, cell)]
    }
  }
  const { nodes } = graph.blocks[0]
  probes.invocationCell = probes.reserve(1)
  nodes.unshift(
    newProbe(graph, 'method-profile', 'profile-count', nodes[0].source, 'invocations', probes.invocationCell)
  )
}
