import type { Patch, PatchOffer } from '../../main/model/patch'
import { api } from '../api'
import { showPane } from '../frame/layout'
import { useBaseline } from '../stores/baseline'
import { useDocuments } from '../stores/documents'
import { pick, prompt } from '../ui/dialogs'
import { showMenu, type MenuAction, type MenuItem } from '../ui/menu'

/** Offers the patches that fit the instruction at `offset` of a LIR function, then `extraItems`. */
export async function showPatchMenu(
  at: MouseEvent | Element,
  documentId: string,
  func: string,
  offset: number,
  extraItems: MenuItem[] = []
): Promise<void> {
  async function apply(patch: Patch | null): Promise<void> {
    if (!patch) return
    await api.authoring.patch(documentId, patch)
    showPane('patches')
    await useBaseline().remeasure(documentId)
  }

  await useDocuments().flush(documentId)
  const items = await api.authoring.offerPatches(documentId, func, offset).then(
    (offer) => [...instructionPatches(offer, apply), ...counterPatches(offer, func, apply)],
    (error: Error) => [{ heading: error.message }]
  )
  const own = items.length > 0 ? items : [{ heading: 'Nothing can be patched here.' }]
  showMenu(at, extraItems.length > 0 ? [...own, 'separator', ...extraItems] : own)
}

type Apply = (patch: Patch | null) => Promise<void>

function instructionPatches({ site, call, immediate, invertible }: PatchOffer, apply: Apply): MenuAction[] {
  if (!site) return []
  const targets = call?.candidates.filter((name) => name !== call.target) ?? []
  return [
    { title: 'Invert Branch', enabled: invertible, run: () => apply({ kind: 'invert-branch', ...site }) },
    {
      title: 'Change Immediate…',
      enabled: immediate !== null,
      async run() {
        const value = await prompt({
          title: 'Change Immediate',
          label: 'New value, decimal or 0x hex',
          value: immediate ?? ''
        })
        await apply(value === null ? null : { kind: 'set-immediate', value: value.trim(), ...site })
      }
    },
    {
      title: 'Retarget Call…',
      hint: call && targets.length === 0 ? 'no other function has this signature' : undefined,
      enabled: targets.length > 0,
      async run() {
        const target = await pick(
          `Call this instead of ${call?.target}`,
          targets.map((title) => ({ title }))
        )
        await apply(target && { kind: 'retarget-call', target: target.title, ...site })
      }
    },
    {
      title: 'Overwrite with Hex…',
      async run() {
        const label = `Whole instructions, at most ${site.bytes.length / 2} bytes; the rest becomes nops`
        const hex = await prompt({ title: 'Overwrite with Hex', label, value: site.bytes })
        await apply(hex === null ? null : { kind: 'overwrite', hex: hex.replace(/\s/g, ''), ...site })
      }
    }
  ]
}

function counterPatches({ edgeCounter }: PatchOffer, func: string, apply: Apply): MenuAction[] {
  if (!edgeCounter) return []
  const { edge, disabled } = edgeCounter
  return [
    {
      title: disabled ? 'Enable Edge Counter' : 'Disable Edge Counter',
      hint: edge,
      run: () => apply({ kind: disabled ? 'enable-edge-counter' : 'disable-edge-counter', function: func, edge })
    },
    { title: 'Reset Edge Counter', hint: edge, run: () => apply({ kind: 'reset-edge-counter', function: func, edge }) }
  ]
}
