<script setup lang="ts">
import { computed, useTemplateRef, watch } from 'vue'
import { dialogs } from './dialogs'

const box = useTemplateRef('box')
const current = computed(() => dialogs.value[0])

watch(box, () => box.value?.showModal())

/** Closing the dialog first gives the keyboard back to where it was. */
function finish(answer: unknown): void {
  box.value?.close()
  current.value?.finish(answer)
}
</script>

<template>
  <dialog v-if="current" ref="box" :key="current.id" @cancel="finish(null)" @mousedown.self="finish(null)">
    <component :is="current.component" v-bind="current.props" @done="finish" />
  </dialog>
</template>

<style scoped>
dialog {
  min-width: min(520px, 90vw);
  width: min-content;
  max-height: 84vh;
  margin-top: 10vh;
  padding: 0;
  border: 1px solid var(--border);
  border-radius: 8px;
  background: var(--bg);
  color: inherit;
  box-shadow: var(--shadow);
}
dialog::backdrop {
  background: rgb(0 0 0 / 20%);
}
</style>
