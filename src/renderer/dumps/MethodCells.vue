<script setup lang="ts">
import { computed } from 'vue'
import type { MethodRow } from '../../main/workspace/dumps/method-rows'
import { formatNumber, formatShort } from '../ui/format'

const props = defineProps<{ row: MethodRow; open: boolean }>()
defineEmits<{ toggle: [] }>()

function figure(value: number | null): string {
  return value === null ? '' : formatShort(Math.round(value))
}

const executed = computed(() => {
  if (!props.row.executed) return { text: '', title: undefined }
  const { instructions, basis, perInvocation } = props.row.executed
  const extent = perInvocation ? 'per invocation' : 'in the whole run'
  return {
    text: `${basis === 'estimated' ? '≈' : ''}${figure(instructions)}${perInvocation ? '' : ' Σ'}`,
    title: `${formatNumber(instructions)} instructions ${extent}, ${basis}`
  }
})
</script>

<template>
  <span role="gridcell" class="name" :class="{ child: row.choice }" :title="row.description">
    <span class="twisty dim" aria-hidden="true" @click.stop="$emit('toggle')">
      {{ row.choice || row.compilations < 2 ? '' : open ? '▾' : '▸' }}
    </span>
    <span class="label ellipsis" :class="{ dim: row.bytes === null }">{{ row.label }}</span>
    <template v-if="!row.choice">
      <span v-if="row.profileMatch === 'ambiguous'" class="badge error" title="Several profiles could be this method's."
        >ambiguous</span
      >
      <span v-else-if="row.attached" class="badge warning" title="Its profile or counters are from another run."
        >attached</span
      >
      <span v-if="row.run" class="run ellipsis dim" :title="`From the run ${row.run}`">{{ row.run }}</span>
    </template>
  </span>
  <span role="gridcell" class="number">{{ figure(row.bytes) }}</span>
  <span role="gridcell" class="number">{{ figure(row.invocations) }}</span>
  <span role="gridcell" class="number" :title="executed.title">{{ executed.text }}</span>
</template>

<style scoped>
.name {
  display: flex;
  align-items: center;
  gap: 3px;
  min-width: 0;
}
.child {
  padding-left: 10px;
}
.twisty {
  flex: none;
  width: 11px;
  cursor: pointer;
  text-align: center;
}
.run {
  flex: none;
  max-width: 35%;
  margin-left: auto;
  font-size: 10.5px;
}
</style>
