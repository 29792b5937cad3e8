import { defineStore } from 'pinia'
import { shallowRef } from 'vue'
import type { CompilationChoice, Selection } from '../../main/analysis/selection'

/**
 * What the panes show. It holds names, never data, so it outlasts live updates, edits and a change of pass: the main
 * process looks the names up afresh each time.
 */
export const useFocus = defineStore('focus', () => {
  const sourceId = shallowRef<string | null>(null)
  /** A `MethodEntry.key`. Null stands for the source's first function, or for no method in dumps. */
  const methodKey = shallowRef<string | null>(null)
  /** Null stands for the method's latest compilation. */
  const compilation = shallowRef<CompilationChoice | null>(null)
  const selection = shallowRef<Selection | null>(null)
  /** The pane that made the selection. The others scroll to it. */
  const selectedIn = shallowRef<string | null>(null)

  function show(source: string | null, method: string | null = null, choice: CompilationChoice | null = null): void {
    if (source !== sourceId.value || method !== methodKey.value) selection.value = null
    sourceId.value = source
    methodKey.value = method
    compilation.value = choice
  }

  /** Only a line, a tag or a mnemonic means the same in another compilation. */
  function choose(choice: CompilationChoice): void {
    compilation.value = choice
    if (!['line', 'tag', 'mnemonic'].includes(selection.value?.kind ?? '')) selection.value = null
  }

  function select(chosen: Selection | null, pane: string): void {
    selection.value = chosen
    selectedIn.value = pane
  }

  return { sourceId, methodKey, compilation, selection, selectedIn, show, choose, select }
})
