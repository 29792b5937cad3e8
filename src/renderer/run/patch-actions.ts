import { api } from '../api'
import { showPane } from '../frame/layout'
import { useBaseline } from '../stores/baseline'
import { useDocuments } from '../stores/documents'
import { chooseToOpen, saveText } from '../ui/files'

const EXTENSIONS = ['json']

export async function undoPatch(index: number): Promise<void> {
  const { activeId } = useDocuments()
  if (activeId === null) return
  await api.authoring.undoPatch(activeId, index)
  await useBaseline().remeasure(activeId)
}

export async function savePatches(): Promise<void> {
  const { active } = useDocuments()
  if (!active) return
  const name = `${(active.path ?? active.name).replace(/\.lir$/i, '')}.patches.${EXTENSIONS[0]}`
  await saveText({ title: 'Save patches', name, extensions: EXTENSIONS }, await api.authoring.printPatches(active.id))
}

export async function loadPatches(): Promise<void> {
  const { activeId } = useDocuments()
  const [path] = await chooseToOpen({ title: 'Load patches', kind: 'file', extensions: EXTENSIONS })
  if (activeId === null || path === undefined) return
  await api.authoring.loadPatches(activeId, path)
  showPane('patches')
}
