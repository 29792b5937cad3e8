<script setup lang="ts">
import { ref } from 'vue'

const props = defineProps<{ title: string; label: string; value?: string }>()
const emit = defineEmits<{ done: [answer: string | null] }>()
const text = ref(props.value ?? '')
</script>

<template>
  <form class="dialog" @submit.prevent="emit('done', text)">
    <h2>{{ title }}</h2>
    <p class="dim">{{ label }}</p>
    <input
      v-model="text"
      class="mono"
      :aria-label="label"
      autofocus
      spellcheck="false"
      @focus="($event.target as HTMLInputElement).select()"
    />
    <div class="dialog-buttons">
      <button class="primary">OK</button>
      <button type="button" @click="emit('done', null)">Cancel</button>
    </div>
  </form>
</template>
