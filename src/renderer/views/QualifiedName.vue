<script setup lang="ts">
import { computed } from 'vue'
import { splitPackage } from './names'

const { name } = defineProps<{ name: string }>()
const parts = computed(() => splitPackage(name))
</script>

<template>
  <span class="qualified" :title="name">
    <span v-if="parts[0]" class="package dim ellipsis">{{ parts[0] }}</span>
    <span class="ellipsis">{{ parts[1] }}</span>
  </span>
</template>

<style scoped>
.qualified {
  display: flex;
  min-width: 0;
}
.package {
  flex-shrink: 10000;
}
</style>
