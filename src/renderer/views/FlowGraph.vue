<script setup lang="ts">
import { select } from 'd3-selection'
import { zoom, zoomIdentity, zoomTransform, type D3ZoomEvent } from 'd3-zoom'
import { computed, onMounted, useTemplateRef } from 'vue'
import type { GraphBlock, GraphView } from '../../main/workspace/inspection/graph-view'
import { formatShort } from '../ui/format'
import { captionOf, type GraphLayout } from './graph-layout'
import { heatShare } from './links'

const { view, layout } = defineProps<{
  view: GraphView
  layout: GraphLayout
  isSelected: (block: GraphBlock) => boolean
}>()
defineEmits<{ pick: [index: number] }>()

/** The first picture is never smaller than this, at which names can still be read. */
const LEGIBLE_SCALE = 0.7

const svg = useTemplateRef('svg')
const scene = useTemplateRef('scene')
const hottest = computed(() => view.blocks.reduce((most, { times }) => Math.max(most, times ?? 0), 0))
const heaviest = computed(() => view.edges.reduce((most, { weight }) => Math.max(most, weight ?? 0), 0))

// The transform bypasses Vue, so that panning does not compare a thousand blocks per frame.
const zoomer = zoom<SVGSVGElement, unknown>()
  .scaleExtent([0.01, 3])
  .clickDistance(4)
  .on('zoom', ({ transform }: D3ZoomEvent<SVGSVGElement, unknown>) =>
    scene.value?.setAttribute('transform', `${transform}`)
  )

onMounted(() => {
  if (svg.value) select(svg.value).call(zoomer)
  frame()
})

function fit(leastScale = 0): void {
  if (!svg.value) return
  const { clientWidth, clientHeight } = svg.value
  const scale = Math.max(Math.min(clientWidth / layout.width, clientHeight / layout.height, 1.15), leastScale)
  const [entry] = layout.blocks
  const centre = layout.width * scale > clientWidth + 1 ? entry.x + entry.width / 2 : layout.width / 2
  const top = Math.max((clientHeight - layout.height * scale) / 2, 0)
  zoomer.transform(select(svg.value), zoomIdentity.translate(clientWidth / 2 - centre * scale, top).scale(scale))
}

function frame(): void {
  fit(LEGIBLE_SCALE)
}

function zoomBy(factor: number): void {
  if (svg.value) zoomer.scaleBy(select(svg.value), factor)
}

/** Pans only if the block is out of sight. */
function reveal(index: number): void {
  const box = layout.blocks[index]
  if (!svg.value || !box) return
  const centre: [number, number] = [box.x + box.width / 2, box.y + box.height / 2]
  const [x, y] = zoomTransform(svg.value).apply(centre)
  if (x < 0 || y < 0 || x > svg.value.clientWidth || y > svg.value.clientHeight)
    zoomer.translateTo(select(svg.value), ...centre)
}

defineExpose({ fit, frame, zoomBy, reveal })
</script>

<template>
  <svg ref="svg" class="flow-graph" role="listbox" aria-label="Control-flow graph" tabindex="0">
    <marker
      id="arrow"
      viewBox="0 0 8 8"
      refX="7"
      refY="4"
      markerWidth="8"
      markerHeight="8"
      markerUnits="userSpaceOnUse"
      orient="auto"
    >
      <path d="M0 0.5L8 4L0 7.5z" fill="context-stroke" />
    </marker>
    <g ref="scene">
      <g v-for="(box, index) in layout.loops" :key="index" class="loop">
        <rect v-bind="box" rx="8" />
        <text :x="box.x + 6" :y="box.y + 12">↻ loop</text>
      </g>
      <g
        v-for="({ from, to, weight, back }, index) in view.edges"
        :key="index"
        class="edge"
        :class="{ back, unused: weight === 0 }"
        :data-edge="`${from}->${to}`"
      >
        <polyline
          :points="layout.edges[index].points.map(({ x, y }) => `${x},${y}`).join(' ')"
          :stroke-width="1 + 1.6 * heatShare(weight, heaviest)"
          marker-end="url(#arrow)"
        />
        <text v-if="weight !== null && layout.edges[index].label" v-bind="layout.edges[index].label">
          {{ formatShort(weight) }}
        </text>
      </g>
      <g
        v-for="(block, index) in view.blocks"
        :key="index"
        class="block"
        role="option"
        :aria-selected="isSelected(block)"
        :data-block="block.name"
        :style="{ '--share': heatShare(block.times, hottest) }"
        :transform="`translate(${layout.blocks[index].x} ${layout.blocks[index].y})`"
        @click="$emit('pick', index)"
      >
        <rect :width="layout.blocks[index].width" :height="layout.blocks[index].height" rx="4" />
        <text class="name mono" :x="layout.blocks[index].width / 2" y="15">{{ block.name }}</text>
        <text class="caption" :x="layout.blocks[index].width / 2" y="29">{{ captionOf(block) }}</text>
      </g>
    </g>
  </svg>
</template>

<style scoped>
.flow-graph {
  flex: 1;
  width: 100%;
  min-height: 0;
  cursor: grab;
  user-select: none;
}
text {
  fill: var(--text-dim);
  font-size: 10.5px;
  text-anchor: middle;
}
.loop rect {
  fill: color-mix(in srgb, var(--accent) 6%, transparent);
  stroke: color-mix(in srgb, var(--accent) 40%, transparent);
}
.loop text {
  fill: var(--accent);
  font-size: 9.5px;
  text-anchor: start;
}
.edge polyline {
  fill: none;
  stroke: var(--text-dim);
  stroke-linejoin: round;
}
.back polyline {
  stroke: var(--accent);
  stroke-dasharray: 5 3;
}
.unused {
  opacity: 0.5;
}
.block {
  cursor: pointer;
}
.block rect {
  fill: color-mix(in srgb, var(--heat) calc(var(--share) * 50%), var(--bg-raised));
  stroke: color-mix(in srgb, var(--text-dim) 60%, transparent);
}
.block[aria-selected='true'] rect {
  stroke: var(--accent);
  stroke-width: 3;
}
.block text {
  fill: var(--text);
}
.block .name {
  font-size: 11.5px;
  font-weight: 700;
}
</style>
