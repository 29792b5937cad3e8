<script setup lang="ts">
import { formatNumber } from '../ui/format'
import { formatSeconds, type Figure } from './figures'

const SIGNED = new Intl.NumberFormat('en', { signDisplay: 'exceptZero' })
const PERCENT = new Intl.NumberFormat('en', { signDisplay: 'exceptZero', style: 'percent', maximumFractionDigits: 1 })

defineProps<{ headings: [before: string, after: string]; figures: Figure[] }>()

function format(value: number | bigint | null, isTime = false): string {
  if (value === null) return '–'
  return isTime ? formatSeconds(Number(value)) : formatNumber(value)
}

function change({ before, after, isTime }: Figure): string {
  if (before === null || after === null) return ''
  if (before === after) return 'same'
  const share = Number(before) > 0 ? PERCENT.format(Number(after) / Number(before) - 1) : 'new'
  return isTime ? share : `${SIGNED.format(BigInt(after) - BigInt(before))} (${share})`
}

function verdict({ before, after, isTime }: Figure): string {
  if (before === null || after === null || before === after || isTime) return 'dim'
  return after < before ? 'good' : 'error'
}
</script>

<template>
  <table class="table">
    <thead>
      <tr>
        <th />
        <th v-for="heading in [...headings, 'Change']" :key="heading" class="number">{{ heading }}</th>
      </tr>
    </thead>
    <tbody>
      <tr v-for="figure in figures" :key="figure.name">
        <td class="name ellipsis" :title="figure.name">{{ figure.name }}</td>
        <td class="number">{{ format(figure.before, figure.isTime) }}</td>
        <td class="number">{{ format(figure.after, figure.isTime) }}</td>
        <td class="number" :class="verdict(figure)">{{ change(figure) }}</td>
      </tr>
    </tbody>
  </table>
</template>

<style scoped>
.name {
  max-width: 120px;
}
.table .number {
  padding-left: 0;
}
</style>
