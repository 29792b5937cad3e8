<script setup lang="ts">
import { formatNumber } from '../ui/format'

defineProps<{ value: number | bigint }>()
</script>

<template>
  <span class="number" :class="{ error: value > 0, good: value < 0, dim: Number(value) === 0 }">
    {{ value > 0 ? '+' : '' }}{{ formatNumber(value) }}
  </span>
</template>
