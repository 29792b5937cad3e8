<script setup lang="ts">
defineProps<{ title: string; message: string; choices: readonly string[] }>()
const emit = defineEmits<{ done: [answer: string | null] }>()
</script>

<template>
  <div class="dialog">
    <h2>{{ title }}</h2>
    <p>{{ message }}</p>
    <div class="dialog-buttons">
      <button
        v-for="(choice, index) in choices"
        :key="choice"
        :class="{ primary: index === 0 }"
        @click="emit('done', choice)"
      >
        {{ choice }}
      </button>
      <button @click="emit('done', null)">Cancel</button>
    </div>
  </div>
</template>
