import { shallowRef, type Component } from 'vue'
import ChoiceDialog from './ChoiceDialog.vue'
import type { Pickable } from './pickable'
import PickDialog from './PickDialog.vue'
import PromptDialog from './PromptDialog.vue'

interface OpenDialog {
  id: number
  component: Component
  props: object
  finish(answer: unknown): void
}

/** The first is on screen; the others wait for it. */
export const dialogs = shallowRef<OpenDialog[]>([])

let lastId = 0

/** Shows a component in a modal box until it emits `done` with its answer. Escape answers null. */
export function showDialog<Answer>(component: Component, props: object): Promise<Answer | null> {
  return new Promise((resolve) => {
    const id = ++lastId
    const finish = (answer: unknown): void => {
      dialogs.value = dialogs.value.filter((dialog) => dialog.id !== id)
      resolve(answer as Answer | null)
    }
    dialogs.value = [...dialogs.value, { id, component, props, finish }]
  })
}

export function prompt(question: { title: string; label: string; value?: string }): Promise<string | null> {
  return showDialog(PromptDialog, question)
}

/** One button per choice, the first being the default, and Cancel. */
export function choose<const Choice extends string>(question: {
  title: string
  message: string
  choices: readonly Choice[]
}): Promise<Choice | null> {
  return showDialog(ChoiceDialog, question)
}

/** A list that narrows as the user types. */
export function pick<Item extends Pickable>(title: string, items: readonly Item[]): Promise<Item | null> {
  return showDialog(PickDialog, { title, items })
}
