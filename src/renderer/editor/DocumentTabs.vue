<script setup lang="ts">
import { useTemplateRef, watch } from 'vue'
import { useDocuments } from '../stores/documents'
import { close, newDocument, pickExample } from './file-actions'

const documents = useDocuments()
const strip = useTemplateRef('strip')

watch(
  () => documents.activeId,
  () => strip.value?.querySelector('.active')?.scrollIntoView({ inline: 'nearest', block: 'nearest' }),
  { flush: 'post' }
)
</script>

<template>
  <div class="toolbar">
    <div ref="strip" class="strip" role="tablist" aria-label="Documents">
      <div
        v-for="{ id, name, path, dirty } in documents.list"
        :key="id"
        class="tab"
        :class="{ active: id === documents.activeId }"
        @auxclick.middle="close(id)"
      >
        <button
          role="tab"
          :aria-selected="id === documents.activeId"
          :title="path ?? 'Not saved to a file'"
          @click="documents.goTo(id)"
        >
          {{ name }}<span v-if="dirty" title="Unsaved changes"> •</span>
        </button>
        <button class="close dim" :aria-label="`Close ${name}`" @click="close(id)">×</button>
      </div>
    </div>
    <button class="quiet" aria-label="New document" title="New document" @click="newDocument">+</button>
    <span class="spacer" />
    <button class="quiet dim" @click="pickExample">Examples…</button>
  </div>
</template>

<style scoped>
.toolbar {
  gap: 2px;
  padding-inline: 4px;
}
.strip {
  display: flex;
  gap: 2px;
  overflow-x: auto;
  scrollbar-width: none;
}
.tab {
  display: flex;
  border-radius: 4px;
}
.tab:hover {
  background: var(--bg-hover);
}
.tab.active {
  background: var(--bg-selected);
  font-weight: 600;
}
.tab button {
  padding-right: 0;
  border: 0;
  background: none;
}
.tab .close {
  padding: 0 6px;
}
</style>
