import type { DockviewApi, Direction } from 'dockview-vue'
import { preferences } from '../stores/preferences'
import type { Area, Pane } from '../panes'

/** The default layout, in the order of building: each area's place beside an earlier one, and its share of the window. */
const AREAS: { area: Area; beside?: [Direction, Area]; width?: number; height?: number }[] = [
  { area: 'editor' },
  { area: 'statistics', beside: ['below', 'editor'], height: 0.4, width: 0.35 },
  { area: 'methods', beside: ['left', 'editor'], width: 0.23 },
  { area: 'code', beside: ['right', 'editor'], width: 0.36 },
  { area: 'results', beside: ['left', 'statistics'], width: 0.31 },
  { area: 'profile', beside: ['right', 'statistics'] }
]

let dock: DockviewApi | undefined
let panes: readonly Pane[] = []

export function attachDock(api: DockviewApi, table: readonly Pane[]): void {
  dock = api
  panes = table
  if (!restoreLayout(api)) resetLayout()
  api.onDidLayoutChange(() => (preferences.layout = JSON.stringify(api.toJSON())))
}

/** Brings a pane to the front, and back into the window if it was closed. */
export function showPane(id: string): void {
  const pane = panes.find((candidate) => candidate.id === id)
  if (!dock || !pane) return
  const panel = dock.getPanel(id)
  if (!panel) addPane(dock, pane, false)
  else if (!panel.api.isVisible) panel.api.setActive()
}

/** Also gives the pane the keyboard. */
export async function focusPane(id: string): Promise<void> {
  showPane(id)
  dock?.getPanel(id)?.api.setActive()
  await new Promise(requestAnimationFrame)
  const root = document.querySelector<HTMLElement>(`[data-pane="${id}"]`)
  const target = root?.querySelector<HTMLElement>('[role="textbox"], input, [tabindex="0"]') ?? root
  target?.focus()
}

export function resetLayout(): void {
  if (!dock) return
  dock.clear()
  for (const { area, beside } of AREAS) {
    const referenceGroup = beside && dock.getGroup(beside[1])
    dock.addGroup(
      referenceGroup ? { id: area, referenceGroup: beside[1], direction: beside[0] } : { id: area, direction: 'right' }
    )
  }
  for (const pane of panes) if (!pane.onDemand) addPane(dock, pane, dock.getGroup(pane.area)?.size !== 0)
  for (const { area, width, height } of AREAS.toSorted(
    (a, b) => Number(b.beside?.[0] === 'left') - Number(a.beside?.[0] === 'left')
  )) {
    dock.getGroup(area)?.api.setSize({ width: width && width * dock.width, height: height && height * dock.height })
  }
  dock.getPanel('editor')?.api.setActive()
}

export function toggleMaximized(): void {
  if (dock?.hasMaximizedGroup()) dock.exitMaximizedGroup()
  else dock?.activeGroup?.api.maximize()
}

function addPane(api: DockviewApi, { id, title, area }: Pane, inactive: boolean): void {
  const sibling = panes.find((pane) => pane.area === area && api.getPanel(pane.id))
  const position = sibling
    ? { referencePanel: sibling.id }
    : api.getGroup(area)
      ? { referenceGroup: area }
      : { direction: 'right' as const }
  api.addPanel({ id, title, component: 'pane', position, inactive })
}

/** False where there is no saved layout, or one that the dock or the pane table no longer understands. */
function restoreLayout(api: DockviewApi): boolean {
  if (!preferences.layout) return false
  try {
    api.fromJSON(JSON.parse(preferences.layout))
  } catch {
    return false
  }
  return api.panels.length > 0 && api.panels.every(({ id }) => panes.some((pane) => pane.id === id))
}
