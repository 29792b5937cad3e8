import { api } from '../api'
import type { Command } from '../command'
import { focusPane } from '../frame/layout'
import { useSavedReports } from '../stores/saved-reports'
import { exportReport } from './export'

export function reportCommands(): Command[] {
  const reports = useSavedReports()
  const shown = reports.newest()
  const file = { menu: 'File', group: 'reports' } as const
  return [
    { ...file, id: 'open-report', title: 'Open Saved Report…', run: reports.open },
    {
      ...file,
      id: 'close-report',
      title: 'Close Saved Report',
      enabled: Boolean(shown),
      run: () => api.reports.closeReport(shown ?? '')
    },
    { ...file, id: 'compare', title: 'Compare…', shortcut: 'CmdOrCtrl+Shift+D', run: () => focusPane('compare') },
    { ...file, id: 'export', title: 'Export Report…', shortcut: 'CmdOrCtrl+Shift+E', run: () => exportReport() }
  ]
}
