import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { Box, Point } from '../../src/renderer/views/graph-shape'
import { layOutInLanes, rankBlocks } from '../../src/renderer/views/lane-layout'

function layOut(widths: number[], pairs: number[][]) {
  const shape = {
    blocks: widths.map((width, index) => ({ name: `B${index}`, loop: null, width, height: 36 })),
    edges: pairs.map(([from, to]) => ({ from: `B${from}`, to: `B${to}`, back: to <= from, labelled: false })),
    loops: []
  }
  return layOutInLanes(shape, rankBlocks(shape))
}

const crosses = (a: Point, b: Point, { x, y, width, height }: Box) =>
  Math.min(a.x, b.x) < x + width && x < Math.max(a.x, b.x) && Math.min(a.y, b.y) < y + height && y < Math.max(a.y, b.y)

test('every edge leads from its source to its target and through no block, and no blocks overlap', () => {
  const widths = fc.array(fc.integer({ min: 60, max: 200 }), { minLength: 12, maxLength: 12 })
  const pairs = fc.array(fc.tuple(fc.nat(11), fc.nat(11)), { maxLength: 30, size: 'max' })
  const property = fc.property(widths, pairs, (widths, pairs) => {
    const { blocks, edges } = layOut(widths, pairs)
    for (const box of blocks) {
      const corner = { x: box.x + box.width, y: box.y + box.height }
      expect(blocks.filter((other) => crosses(box, corner, other))).toEqual([box])
    }
    for (const [index, [from, to]] of pairs.entries()) {
      const { points } = edges[index]
      const [start, end] = [points[0], points.at(-1)]
      expect(blocks.findIndex((box) => crosses(start, { ...start, y: start.y - 1 }, box))).toBe(from)
      expect(blocks.findIndex((box) => crosses(end, { ...end, y: end.y + 1 }, box))).toBe(to)
      expect(points.slice(1).some((point, at) => blocks.some((box) => crosses(points[at], point, box)))).toBe(false)
      if (from === 0 && to > 0) expect(start.y).toBeLessThan(end.y)
    }
  })
  fc.assert(property, { seed: 1, numRuns: 100 })
})

test('a handler that nothing leads to stands above its successor, not beside the entry', () => {
  const { blocks } = layOut(Array(5).fill(60), [
    [0, 1],
    [1, 2],
    [2, 4],
    [3, 4]
  ])
  expect(blocks.map(({ y }) => blocks.findIndex((other) => other.y === y))).toEqual([0, 1, 2, 2, 4])
})

test('the edges that part at a block, and those that meet in one, have their labels apart', () => {
  const { edges } = layOut(Array(4).fill(96), [
    [0, 1],
    [0, 2],
    [1, 3],
    [2, 3]
  ])
  expect(new Set(edges.map(({ label }) => `${label.x},${label.y}`)).size).toBe(4)
})

test('20,000 exits to one block share a lane', () => {
  const last = 20_000
  const pairs = Array.from({ length: last }, (_, index) => [
    [index, index + 1],
    [index, last]
  ]).flat()
  expect(layOut(Array(last + 1).fill(60), pairs).width).toBeLessThan(120)
})
