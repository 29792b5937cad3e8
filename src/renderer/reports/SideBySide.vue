<script setup lang="ts">
import { nextTick, ref, useTemplateRef, watch } from 'vue'
import type { CodeLine, CodeRow } from '../../main/analysis/diff/comparison'
import VirtualList from '../ui/VirtualList.vue'

const MARKS = { same: '', changed: '~', added: '+', removed: '−' }

const { rows } = defineProps<{ rows: readonly CodeRow[] }>()
const list = useTemplateRef('list')
const cursor = ref(-1)

function hint(line: CodeLine | null): string | undefined {
  return line ? `${line.text}\n+0x${line.offset.toString(16)} ${line.tag}` : undefined
}

watch(
  () => rows,
  async () => {
    await nextTick()
    list.value?.rewind()
    list.value?.reveal(rows.findIndex(({ status }) => status !== 'same'))
  },
  { immediate: true }
)
</script>

<template>
  <VirtualList
    ref="list"
    v-slot="{ index }"
    v-model:cursor="cursor"
    :count="rows.length"
    label="Machine code, before and after"
  >
    <div class="line mono" :data-status="rows[index].status">
      <b>{{ MARKS[rows[index].status] }}</b>
      <span class="label">{{ rows[index].label }}</span>
      <span class="ellipsis" :title="hint(rows[index].before)">{{ rows[index].before?.text }}</span>
      <span class="ellipsis after" :title="hint(rows[index].after)">{{ rows[index].after?.text }}</span>
    </div>
  </VirtualList>
</template>

<style scoped>
.line {
  display: grid;
  flex: 1;
  grid-template-columns: 1.5ch 4ch 1fr 1fr;
  min-width: 0;
  margin: 0 -8px;
  padding: 0 4px;
  font-size: 11px;
  line-height: var(--row-height);
  background: color-mix(in srgb, var(--tint, transparent) 16%, transparent);
}
.label {
  color: var(--syntax-label);
}
.after {
  padding-left: 6px;
  border-left: 1px solid var(--border);
}
[data-status='changed'] {
  --tint: var(--warning);
}
[data-status='added'] {
  --tint: var(--good);
}
[data-status='removed'] {
  --tint: var(--error);
}
</style>
