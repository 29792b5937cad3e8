<script setup lang="ts">
import type { Correction } from '../../main/model/problem'

defineProps<{ corrections: readonly Correction[] }>()
</script>

<template>
  <p v-for="({ subject, printed, corrected, reason }, index) in corrections" :key="index" class="correction">
    {{ subject }}: printed <s class="mono">{{ printed }}</s>, really <strong class="mono">{{ corrected }}</strong>.
    <span v-if="reason !== corrections[index + 1]?.reason" class="dim">{{ reason }}</span>
  </p>
</template>

<style scoped>
.correction {
  margin: 2px 0;
  padding-left: 6px;
  border-left: 2px solid var(--warning);
  font-size: 11px;
  overflow-wrap: anywhere;
}
</style>
