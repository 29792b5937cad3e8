import { shallowRef } from 'vue'
import type { Command } from '../command'
import type { editor } from './monaco'

/** Null while the editor's pane is hidden. */
export const mountedEditor = shallowRef<editor.IStandaloneCodeEditor | null>(null)

/** Monaco's actions, by id. Those without a shortcut here keep their usual keys, which text fields also need. */
const ACTIONS = [
  { id: 'undo', title: 'Undo', group: 'history' },
  { id: 'redo', title: 'Redo', group: 'history' },
  { id: 'actions.find', title: 'Find', group: 'find' },
  { id: 'editor.action.startFindReplaceAction', title: 'Replace', group: 'find' },
  { id: 'editor.action.gotoLine', title: 'Go to Line…', group: 'find' },
  { id: 'editor.action.quickOutline', title: 'Go to Function or Label…', group: 'find' },
  { id: 'editor.action.marker.next', title: 'Go to Next Error', group: 'find', shortcut: 'F8' },
  { id: 'editor.action.revealDefinition', title: 'Go to Definition', group: 'language', shortcut: 'F12' },
  { id: 'editor.action.rename', title: 'Rename…', group: 'language', shortcut: 'F2' },
  { id: 'editor.action.formatDocument', title: 'Format', group: 'language', shortcut: 'Shift+Alt+F' },
  { id: 'editor.action.commentLine', title: 'Toggle Comment', group: 'language' }
]

export function editCommands(): Command[] {
  return ACTIONS.map((action) => ({
    ...action,
    menu: 'Edit',
    enabled: mountedEditor.value !== null,
    run() {
      mountedEditor.value?.focus()
      mountedEditor.value?.trigger('menu', action.id, null)
    }
  }))
}
