import { basename } from 'node:path'
import type { Findings } from '../../analysis/findings/findings'
import { quantity } from '../cells'
import { tabulate, type Table } from './outline'

export function findingTable({ findings, omitted }: Findings): Table {
  const note = omitted > 0 ? `Without ${quantity(omitted, 'lesser finding')}, which a filter brings out.` : undefined
  const hasManyRuns = new Set(findings.map(({ run }) => run)).size > 1
  const ranked = findings.map((finding, index) => ({ ...finding, rank: index + 1 }))
  return tabulate({ id: 'findings', title: 'Findings', note }, ranked, [
    ['Rank', 'id', (finding) => finding.rank],
    ['Finding', 'text', (finding) => finding.title],
    ['Method', 'text', (finding) => finding.method],
    ['Run', 'text', (finding) => (hasManyRuns ? basename(finding.run) : null)],
    ['Place', 'text', (finding) => finding.place],
    ['Evidence', 'text', (finding) => finding.evidence]
  ])
}
