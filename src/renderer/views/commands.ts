import type { Command } from '../command'
import { showPane } from '../frame/layout'
import { preferences } from '../stores/preferences'
import { useViews } from '../stores/views'

export function inspectionCommands(): Command[] {
  const views = useViews()
  const place = { menu: 'View', group: 'inspection' } as const
  return [
    {
      ...place,
      id: 'att-syntax',
      title: 'AT&T Syntax',
      checked: preferences.syntax === 'att',
      run: () => (preferences.syntax = preferences.syntax === 'att' ? 'intel' : 'att')
    },
    {
      ...place,
      id: 'treemap',
      title: 'Treemap of All Methods',
      run: () => {
        views.grouping = 'treemap'
        showPane('statistics')
      }
    }
  ]
}
