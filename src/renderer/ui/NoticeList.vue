<script setup lang="ts">
import { dismiss, notices } from './notices'

const LOOKS = {
  info: { word: 'Note', color: 'dim' },
  warning: { word: 'Warning', color: 'warning' },
  error: { word: 'Error', color: 'error' }
}
</script>

<template>
  <div class="notices" role="log" aria-label="Notices">
    <div v-for="notice in notices" :key="notice.message" class="notice">
      <span class="badge" :class="LOOKS[notice.severity].color">{{ LOOKS[notice.severity].word }}</span>
      <span class="message spacer">{{ notice.message }}</span>
      <button class="quiet" aria-label="Dismiss" @click="dismiss(notice)">×</button>
    </div>
  </div>
</template>

<style scoped>
.notices {
  position: fixed;
  right: 12px;
  bottom: 12px;
  z-index: 100;
  display: flex;
  flex-direction: column;
  gap: 6px;
  width: 420px;
}
.notice {
  display: flex;
  align-items: baseline;
  gap: 8px;
  padding: 6px 4px 6px 10px;
  border: 1px solid var(--border);
  border-radius: 6px;
  background: var(--bg-raised);
  box-shadow: var(--shadow);
}
.message {
  max-height: 12em;
  overflow: auto;
  overflow-wrap: anywhere;
  white-space: pre-wrap;
}
</style>
