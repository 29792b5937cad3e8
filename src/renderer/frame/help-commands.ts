import type { Command } from '../command'
import { pickExample } from '../editor/file-actions'
import { pick } from '../ui/dialogs'
import { commands, runCommand } from './command-center'
import { describeShortcut } from './shortcuts'

export function helpCommands(): Command[] {
  return [
    { id: 'learn', title: 'Learn LIR from an Example…', menu: 'Help', group: 'help', run: pickExample },
    { id: 'shortcuts', title: 'Keyboard Shortcuts…', menu: 'Help', group: 'help', run: showShortcuts }
  ]
}

async function showShortcuts(): Promise<void> {
  const items = commands.value.flatMap(({ id, title, shortcut }) =>
    shortcut ? [{ id, title, hint: describeShortcut(shortcut) }] : []
  )
  const chosen = await pick('Keyboard shortcuts', items)
  if (chosen) runCommand(chosen.id)
}
