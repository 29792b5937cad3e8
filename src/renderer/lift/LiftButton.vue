<script setup lang="ts">
import { canLift, lifting, openAsLir } from './commands'
</script>

<template>
  <button
    v-if="canLift()"
    :disabled="lifting"
    title="Turn this compilation into LIR that you can edit and run"
    @click="openAsLir"
  >
    Open as LIR
  </button>
</template>
