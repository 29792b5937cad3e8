import type { Command } from '../command'
import { PANES } from '../panes'
import { preferences } from '../stores/preferences'
import { showPalette } from './command-center'
import { focusPane, resetLayout, toggleMaximized } from './layout'

const THEMES = [
  ['system', 'Follow the System'],
  ['light', 'Light'],
  ['dark', 'Dark']
] as const

export function viewCommands(): Command[] {
  const menu = 'View'
  return [
    {
      id: 'palette',
      title: 'Command Palette…',
      menu,
      group: 'palette',
      shortcut: 'CmdOrCtrl+Shift+P',
      run: showPalette
    },
    ...PANES.map(({ id, title }, index): Command => ({
      id: `show-${id}`,
      title,
      menu,
      group: 'panes',
      shortcut: index < 9 ? `Alt+${index + 1}` : undefined,
      run: () => focusPane(id)
    })),
    {
      id: 'maximize',
      title: 'Maximise or Restore Pane',
      menu,
      group: 'layout',
      shortcut: 'CmdOrCtrl+Shift+M',
      run: toggleMaximized
    },
    { id: 'reset-layout', title: 'Reset Layout', menu, group: 'layout', run: resetLayout },
    ...THEMES.map(([theme, title]): Command => ({
      id: `theme-${theme}`,
      title,
      menu,
      submenu: 'Theme',
      group: 'layout',
      checked: preferences.theme === theme,
      run: () => (preferences.theme = theme)
    }))
  ]
}
