<script setup lang="ts">
import { useVirtualizer } from '@tanstack/vue-virtual'
import { computed, useId, useTemplateRef, watchEffect } from 'vue'

const { count, label, isSelected, dense } = defineProps<{
  count: number
  label: string
  isSelected?: (index: number) => boolean
  /** Rows as close as the editor's lines. */
  dense?: boolean
}>()
const emit = defineEmits<{
  /** The user moved the cursor, by pointer or keyboard. */
  pick: [index: number, event: MouseEvent | KeyboardEvent]
  /** Enter, or a double click. */
  open: [index: number]
  menu: [index: number, at: MouseEvent | Element]
  /** The rows that are drawn now. */
  range: [from: number, to: number]
}>()
const cursor = defineModel<number>('cursor', { default: -1 })

const rowHeight = dense ? 18 : 20
const id = useId()
const scroller = useTemplateRef('scroller')
const virtualizer = useVirtualizer(
  computed(() => ({ count, getScrollElement: () => scroller.value, estimateSize: () => rowHeight, overscan: 8 }))
)
const drawn = computed(() => virtualizer.value.getVirtualItems().map(({ index }) => index))
watchEffect(() => emit('range', drawn.value[0] ?? 0, (drawn.value.at(-1) ?? 0) + 1))

function pick(index: number, event: MouseEvent | KeyboardEvent): void {
  cursor.value = index
  emit('pick', index, event)
}

function onKey(event: KeyboardEvent): void {
  if (event.target !== scroller.value || event.altKey || count === 0) return
  const page = Math.floor((scroller.value?.clientHeight ?? 0) / rowHeight) - 1
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: count, Home: -count }[event.key]
  const row = document.getElementById(`${id}-${cursor.value}`)
  if (step !== undefined) {
    const index = Math.min(Math.max(cursor.value + step, 0), count - 1)
    virtualizer.value.scrollToIndex(index)
    pick(index, event)
  } else if (row && event.key === 'Enter') emit('open', cursor.value)
  else if (row && (event.key === 'ContextMenu' || (event.key === 'F10' && event.shiftKey)))
    emit('menu', cursor.value, row)
  else return
  event.preventDefault()
}

/** Puts the cursor on a row, and scrolls only if the row is out of sight. */
function reveal(index: number): void {
  const element = scroller.value
  if (!element || index < 0) return
  cursor.value = index
  const top = index * rowHeight - element.scrollTop
  if (top < 0 || top + rowHeight > element.clientHeight) element.scrollTop += top - element.clientHeight / 3
}

function rewind(): void {
  cursor.value = -1
  scroller.value?.scrollTo(0, 0)
}

defineExpose({ reveal, rewind })
</script>

<template>
  <div
    ref="scroller"
    class="pane-body virtual-list"
    role="listbox"
    tabindex="0"
    :style="{ '--row-height': `${rowHeight}px` }"
    :aria-label="label"
    :aria-activedescendant="drawn.includes(cursor) ? `${id}-${cursor}` : undefined"
    @keydown="onKey"
  >
    <div class="extent" :style="{ height: `${count * rowHeight}px`, paddingTop: `${(drawn[0] ?? 0) * rowHeight}px` }">
      <div
        v-for="index in drawn"
        :id="`${id}-${index}`"
        :key="index"
        class="row"
        :class="{ cursor: index === cursor }"
        role="option"
        :aria-selected="isSelected?.(index) ?? false"
        @click="pick(index, $event)"
        @dblclick="emit('open', index)"
        @contextmenu.prevent="emit('menu', index, $event)"
      >
        <slot :index="index" />
      </div>
    </div>
  </div>
</template>

<style scoped>
.virtual-list {
  contain: strict;
  overflow-anchor: none;
  scrollbar-gutter: stable;
  cursor: default;
  user-select: none;
}
.virtual-list:focus-visible .cursor {
  outline: 1px dotted var(--accent);
  outline-offset: -1px;
}
</style>
