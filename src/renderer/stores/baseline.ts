import { useDebounceFn } from '@vueuse/core'
import { defineStore } from 'pinia'
import { computed, ref, shallowReactive } from 'vue'
import { api } from '../api'
import { useBuilds } from './builds'
import { useDocuments } from './documents'
import { useFetched } from './fetched'
import { useRuns, type RunEntry } from './runs'

const PAUSE_MILLISECONDS = 300

export interface Baseline {
  /** Bytes by function, without instruments. */
  sizes: Map<string, number>
  entry: RunEntry | null
}

/** A pinned result of each document, against which later edits are measured. Pins last until the window closes. */
export const useBaseline = defineStore('baseline', () => {
  const documents = useDocuments()
  const builds = useBuilds()
  const runs = useRuns()
  const pins = shallowReactive(new Map<string, Baseline>())
  const runAfterEdits = ref(true)

  const pinned = computed(() => pins.get(documents.activeId ?? ''))
  const revision = computed(() => builds.active?.revision)

  const { data: sizes } = useFetched(() => {
    const id = documents.activeId
    return id !== null && pinned.value && revision.value ? api.authoring.sizes(id) : null
  })

  /** Runs of recompiled code are left out: the sizes are not theirs. */
  const entries = computed(() => runs.state.entries.filter(({ baseline }) => baseline === null))

  /** The pinned call, as it last ran. */
  const latest = computed(() => entries.value.find(({ run }) => run.call === pinned.value?.entry?.run.call))

  /** The last run is pinned too if it was of the present code. */
  async function pin(): Promise<void> {
    const id = documents.activeId
    if (id === null) return
    const entry = entries.value.at(0)
    await documents.flush(id)
    const { revision } = await api.authoring.settled(id)
    const sizes = await api.authoring.sizes(id)
    if (sizes) pins.set(id, { sizes, entry: entry?.revision === revision ? entry : null })
  }

  function unpin(): void {
    pins.delete(documents.activeId ?? '')
  }

  /** Follows only what the user does here: a file that changes on disk must not start running. */
  const remeasure = useDebounceFn(async (id: string) => {
    const call = pins.get(id)?.entry?.run.call
    if (call === undefined || !runAfterEdits.value || id !== documents.activeId) return
    await documents.flush(id)
    // The edit may have broken the text or the call; the figures then stay, marked as out of date.
    await runs.execute(id, call).catch(() => null)
  }, PAUSE_MILLISECONDS)
  documents.onEdit(remeasure)

  return { pinned, sizes, latest, runAfterEdits, pin, unpin, remeasure }
})
