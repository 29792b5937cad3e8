<script setup lang="ts">
import { computed } from 'vue'
import { useBaseline, type Baseline } from '../stores/baseline'
import { useBuilds } from '../stores/builds'
import { countFigures, outcomeOf, sizeFigures } from './figures'
import FigureTable from './FigureTable.vue'

const { pinned } = defineProps<{ pinned: Baseline }>()
const baseline = useBaseline()
const builds = useBuilds()

/** The pinned call's run of the present code, if there is one. */
const now = computed(() => (baseline.latest?.revision === builds.active?.revision ? baseline.latest : undefined))

const figures = computed(() => [
  ...(pinned.entry ? countFigures(pinned.entry, now.value) : []),
  ...sizeFigures(pinned.sizes, baseline.sizes ?? pinned.sizes)
])
</script>

<template>
  <section aria-label="Baseline" :class="{ stale: builds.active?.broken }">
    <div class="toolbar">
      <b>Baseline</b>
      <span v-if="pinned.entry" class="mono ellipsis spacer" :title="pinned.entry.run.call">{{
        pinned.entry.run.call
      }}</span>
      <span v-else class="dim ellipsis spacer">Run, then pin, to compare counts too.</span>
      <label v-if="pinned.entry"><input v-model="baseline.runAfterEdits" type="checkbox" /> Run after edits</label>
      <button @click="baseline.unpin">Unpin</button>
    </div>
    <div v-if="pinned.entry && now && outcomeOf(now.run) !== outcomeOf(pinned.entry.run)" class="banner">
      The result changed from {{ outcomeOf(pinned.entry.run) }} to {{ outcomeOf(now.run) }}.
    </div>
    <FigureTable :headings="['Pinned', 'Now']" :figures="figures" />
  </section>
</template>

<style scoped>
section {
  padding-bottom: 4px;
  border-bottom: 1px solid var(--border);
}
.toolbar {
  border: 0;
}
</style>
