import { api } from '../api'
import type { Command } from '../command'
import { useDocuments } from '../stores/documents'
import { useFocus } from '../stores/focus'
import { notify } from '../ui/notices'

export function canLift(): boolean {
  const { subject } = useFocus()
  return subject?.compilations[subject.shown]?.choice.compiler === 'graal'
}

export async function openAsLir(): Promise<void> {
  const { target } = useFocus()
  if (!target) return
  const { name, text, warnings } = await api.lift.text(target)
  await useDocuments().openText(`${name}.lir`, text)
  if (warnings.length === 0) return
  const rest = warnings.length > 1 ? ` The comment above each function lists all ${warnings.length} warnings.` : ''
  notify({ severity: 'warning', message: warnings[0].message + rest })
}

export function liftCommands(): Command[] {
  return [{ id: 'open-as-lir', title: 'Open as LIR', menu: 'File', group: 'lift', enabled: canLift(), run: openAsLir }]
}
