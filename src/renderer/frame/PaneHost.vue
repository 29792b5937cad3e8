<script setup lang="ts">
import type { DockviewPanelApi } from 'dockview-vue'
import { onScopeDispose, ref } from 'vue'
import { PANES } from '../panes'

const { params } = defineProps<{ params: { api: DockviewPanelApi } }>()
const pane = PANES.find(({ id }) => id === params.api.id)

// A hidden pane is unmounted, so that it fetches nothing.
const visible = ref(params.api.isVisible)
const subscription = params.api.onDidVisibilityChange(({ isVisible }) => (visible.value = isVisible))
onScopeDispose(() => subscription.dispose())
</script>

<template>
  <section v-if="pane && visible" class="pane" :data-pane="pane.id" :aria-label="pane.title" tabindex="-1">
    <component :is="pane.component" />
  </section>
</template>
