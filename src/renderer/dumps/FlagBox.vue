<script setup lang="ts">
import { copyText } from '../ui/files'

/** A VM's flags, ready to copy. A line breaks between flags, not at their hyphens. */
defineProps<{ vm: string; flags: string }>()
</script>

<template>
  <span class="flag-box">
    <span class="title">
      <b>{{ vm }}</b>
      <button :aria-label="`Copy the flags for ${vm}`" @click="copyText(flags)">Copy</button>
    </span>
    <code class="mono">
      <template v-for="flag in flags.split(' ')" :key="flag"
        ><span>{{ flag }}</span
        >{{ ' ' }}</template
      >
    </code>
  </span>
</template>

<style scoped>
.flag-box {
  display: block;
  margin-top: 6px;
  color: var(--text);
  text-align: left;
}
.title {
  display: flex;
  align-items: center;
  justify-content: space-between;
}
code {
  display: block;
  margin: 3px 0;
  padding: 4px 6px;
  border-radius: 4px;
  background: var(--bg-raised);
  font-size: 11px;
  overflow-wrap: anywhere;
}
code span {
  display: inline-block;
}
</style>
