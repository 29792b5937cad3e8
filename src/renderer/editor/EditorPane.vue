<script setup lang="ts">
import { computed } from 'vue'
import { useBuilds } from '../stores/builds'
import { useDocuments } from '../stores/documents'
import CodeEditor from './CodeEditor.vue'
import DocumentTabs from './DocumentTabs.vue'
import { newDocument, openFiles, overwrite, pickExample, saveAs } from './file-actions'

const documents = useDocuments()
const builds = useBuilds()
const text = computed(() => documents.texts.get(documents.activeId ?? ''))
const errors = computed(() => builds.active?.problems.filter(({ severity }) => severity === 'error') ?? [])
</script>

<template>
  <div v-if="documents.active" class="pane">
    <DocumentTabs />
    <div v-if="documents.active.disk === 'changed' && documents.active.dirty" class="banner" role="alert">
      <span class="spacer">The file has changed on disk.</span>
      <button @click="text?.reload()">Load from Disk</button>
      <button @click="overwrite(documents.active)">Overwrite</button>
      <button @click="saveAs(documents.active)">Save As…</button>
    </div>
    <div v-else-if="documents.active.disk === 'missing'" class="banner" role="alert">
      <span class="spacer">The file is no longer on disk.</span>
      <button @click="overwrite(documents.active)">Save Again</button>
    </div>
    <CodeEditor :text="text" />
    <div v-if="errors.length > 0" class="banner errors" role="status">
      <span v-if="builds.active?.revision" class="badge warning" title="The views show the last text that had no errors"
        >stale</span
      >
      <button
        class="link ellipsis error"
        :title="errors[0].message"
        @click="documents.goTo(documents.active.id, errors[0].line ?? 1, errors[0].column)"
      >
        {{ errors[0].line === null ? '' : `Line ${errors[0].line}: ` }}{{ errors[0].message }}
      </button>
      <span v-if="errors.length > 1" class="dim more">and {{ errors.length - 1 }} more</span>
    </div>
  </div>
  <div v-else class="empty">
    <p>Write LIR here to see its machine code, and run it to count what it executes.</p>
    <button class="primary" @click="pickExample">Open an Example…</button>
    <button @click="newDocument">New</button>
    <button @click="openFiles">Open…</button>
  </div>
</template>

<style scoped>
.errors {
  border-top: 1px solid var(--border);
  border-bottom: 0;
}
.errors button {
  flex: initial;
  color: var(--text);
  text-decoration: none;
}
.more {
  white-space: nowrap;
}
.empty button {
  margin: 0 3px;
  color: var(--text);
}
.empty button.primary {
  color: var(--on-accent);
}
</style>
