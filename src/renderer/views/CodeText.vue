<script setup lang="ts">
import { computed } from 'vue'

/** One line of assembly or of any producer's LIR, with its operation and numbers in colour. */
const { text } = defineProps<{ text: string }>()

/** What is assigned, then the operation. */
const HEAD = /^((?:.{0,200}? (?:=|<-) )?)([A-Za-z_][\w.]*)/
const NUMBER = /(?<![\w.$#])(\$?-?(?:0x[\da-f]+|\d+(?:\.\d+)?))(?![\w.])/i

const parts = computed(() => {
  const [head = '', results = '', operation = ''] = HEAD.exec(text) ?? []
  const operands = text.slice(head.length).split(NUMBER)
  return [
    { text: results, kind: '' },
    { text: operation, kind: 'operation' },
    ...operands.map((part, index) => ({ text: part, kind: index % 2 === 1 ? 'literal' : '' }))
  ]
})
</script>

<template>
  <span class="code-text"
    ><span v-for="(part, index) in parts" :key="index" :class="part.kind">{{ part.text }}</span></span
  >
</template>

<style scoped>
.operation {
  color: var(--syntax-keyword);
}
.literal {
  color: var(--syntax-number);
}
</style>
