import { defineStore } from 'pinia'
import { watch } from 'vue'
import { api } from '../api'
import { chooseToOpen } from '../ui/files'
import { useFocus } from './focus'
import { useSources } from './sources'

/** Shows a saved report as soon as it is open, whether a dialog, a drop or the command line opened it. */
export const useSavedReports = defineStore('saved-reports', () => {
  const sources = useSources()
  const focus = useFocus()
  const newest = (): string | undefined =>
    sources.list.filter(({ kind }) => kind === 'report').sort((a, b) => b.version - a.version)[0]?.id
  watch(newest, (id) => focus.show(id ?? 'dumps'))

  async function open(): Promise<void> {
    const [path] = await chooseToOpen({ title: 'Open a saved report', kind: 'file', extensions: ['json'] })
    if (!path) return
    await api.reports.openReport(path)
    focus.show(newest() ?? null)
  }

  return { open, newest }
})
