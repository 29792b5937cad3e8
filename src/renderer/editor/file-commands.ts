import { shallowRef } from 'vue'
import { api } from '../api'
import { isDesktop } from '../channel'
import type { Command } from '../command'
import { useDocuments } from '../stores/documents'
import * as actions from './file-actions'

const examples = shallowRef<{ name: string; title: string }[]>([])
void api.documents.examples().then((found) => (examples.value = found))

export function fileCommands(): Command[] {
  const { active, list, recentFiles, activate } = useDocuments()
  const opening = { menu: 'File', group: 'open' } as const
  const saving = { menu: 'File', group: 'save', enabled: active !== undefined } as const
  const switching = { menu: 'File', group: 'tabs', enabled: list.length > 1 } as const
  const step = (by: number): unknown =>
    active && activate(list[(list.indexOf(active) + by + list.length) % list.length].id)

  return [
    { ...opening, id: 'new', title: 'New', shortcut: 'CmdOrCtrl+N', run: actions.newDocument },
    { ...opening, id: 'open', title: 'Open…', shortcut: 'CmdOrCtrl+O', run: actions.openFiles },
    ...recentFiles.map((path) => ({
      ...opening,
      submenu: 'Open Recent',
      id: `recent-${path}`,
      title: path,
      run: () => actions.openRecent(path)
    })),
    ...examples.value.map(({ name, title }) => ({
      ...opening,
      submenu: 'Examples',
      id: `example-${name}`,
      title,
      run: () => actions.openExample(name)
    })),
    { ...saving, id: 'save', title: 'Save', shortcut: 'CmdOrCtrl+S', run: () => active && actions.save(active) },
    {
      ...saving,
      id: 'save-as',
      title: 'Save As…',
      shortcut: 'CmdOrCtrl+Shift+S',
      run: () => active && actions.saveAs(active)
    },
    ...(isDesktop
      ? []
      : [{ ...saving, id: 'download', title: 'Download a Copy', run: () => active && actions.download(active) }]),
    {
      ...saving,
      id: 'close',
      title: 'Close Tab',
      shortcut: 'CmdOrCtrl+W',
      run: () => active && actions.close(active.id)
    },
    { ...switching, id: 'next-tab', title: 'Next Tab', shortcut: 'CmdOrCtrl+PageDown', run: () => step(1) },
    { ...switching, id: 'previous-tab', title: 'Previous Tab', shortcut: 'CmdOrCtrl+PageUp', run: () => step(-1) }
  ]
}
