import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { loadDetail, readContents } from '../../src/main/importers'
import type { Compilation } from '../../src/main/model/compilation'
import type { Counter } from '../../src/main/model/profile'

const CORPUS = join(import.meta.dirname, '../../../shared/corpus')
const EXPECTED = JSON.parse(readFileSync(join(CORPUS, 'expected.json'), 'utf8')).files

const filesOf = (format: string) => Object.keys(EXPECTED).filter((path) => EXPECTED[path].format === format)
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0)
const sumOf = (counters: Counter[]) => sum(counters.map(({ value }) => Number(value)))

async function read(path: string) {
  const contents = await readContents(join(CORPUS, path))
  expect(contents.problems).toEqual([])
  return contents
}

/** objdump has `movabs` for a `mov`, and `xchg` for a two-byte `nop`, which cannot be told from a real one by name. */
function expectMnemonics(compilation: Compilation, expected: Record<string, number>) {
  const fold = (counts: [string, number][]) => {
    const folded: Record<string, number> = {}
    for (const [name, count] of counts) {
      const key = { movabs: 'mov', xchg: 'nop' }[name] ?? name
      folded[key] = (folded[key] ?? 0) + count
    }
    return folded
  }
  expect(fold(compilation.mnemonics.map(({ name, count }) => [name, count]))).toEqual(fold(Object.entries(expected)))
}

describe('.cfg', () => {
  test.each(filesOf('cfg').filter((path) => EXPECTED[path].hexCodeFiles > 0))('%s', async (path) => {
    const expected = EXPECTED[path]
    const { compilations } = await read(path)
    expect(compilations).toHaveLength(1)
    const [compilation] = compilations
    const { method, compileId, osrBci, statistics } = compilation
    expect(expected.name).toContain(`-${compileId}[${method.name}${osrBci === null ? '' : `@${osrBci}`}]`)
    expect(statistics).toMatchObject({ totalBytes: expected.codeBytes, unaccountedBytes: 0 })
    expect(compilation.instructions).toBe(expected.instructions)
    expect(sum(statistics.entries.filter(({ name }) => name[0] !== '<').map(({ count }) => count))).toBe(
      expected.lirOps
    )

    const { blocks, phases, spans } = await loadDetail(compilation)
    expect(blocks).toHaveLength(expected.blocks)
    expect(phases).toHaveLength(expected.cfgSections - expected.hexCodeFiles)
    expect(phases.at(-1)?.blocks.flatMap(({ ops }) => ops)).toHaveLength(expected.lirOps)
    expect(blocks.map(({ name }) => name)).toEqual(
      expect.arrayContaining(blocks.flatMap(({ successors }) => successors.map(({ to }) => to)))
    )
    expect(
      spans.filter(({ kind }) => kind === 'data').map(({ start, end }) => ({ offset: start, bytes: end - start }))
    ).toEqual(expected.jumpTables ?? [])
    if (!expected.bytesPerLirOp) return

    expect(Object.fromEntries(statistics.entries.map(({ name, bytes }) => [name, bytes]))).toEqual({
      ...expected.bytesPerLirOp,
      '<prologue>': expected.prologueBytes,
      '<handlers>': expected.handlerBytes
    })
    expectMnemonics(compilation, expected.mnemonics)
    expect(Object.fromEntries(blocks.map(({ name, frequency }) => [name, Number(frequency?.toPrecision(6))]))).toEqual(
      expected.blockFrequencies
    )
  })

  test.each(filesOf('cfg').filter((path) => EXPECTED[path].hexCodeFiles === 0))('%s', async (path) => {
    const { compilations } = await read(path)
    expect(compilations.map(({ method }) => method.name)).toEqual(EXPECTED[path].compilationHeaders)
    const phases = (await Promise.all(compilations.map(loadDetail))).flatMap((detail) => detail.phases)
    expect(phases.map(({ blocks }) => blocks.length)).toEqual(EXPECTED[path].blocksPerSection)
  })
})

describe('Graal counters', () => {
  const groupsOf = (counters: Counter[]) =>
    [...new Set(counters.map(({ group }) => group))].map(
      (name) => [name, counters.filter(({ group }) => group === name)] as const
    )

  test.each(filesOf('graal-counters-csv'))('%s', async (path) => {
    const groups = groupsOf((await read(path)).counters).map(([group, rows]) => [
      `dynamic counters;${group}`,
      { rows: rows.length, sum: sumOf(rows) }
    ])
    expect(Object.fromEntries(groups)).toEqual(EXPECTED[path].groups)
  })

  test.each(filesOf('graal-counters-text').filter((path) => EXPECTED[path].dynamicReports))('%s', async (path) => {
    const groups = groupsOf((await read(path)).counters).map(([group, rows]) => [
      group.endsWith('(static)') ? group.replace(/\)$/, ' counters)') : `${group} (dynamic counters)`,
      { rows: rows.length, sumOfRows: sumOf(rows), total: Number(rows[0].printedTotal) }
    ])
    expect(Object.fromEntries(groups)).toEqual(EXPECTED[path].dynamicReports.at(-1))
  })

  test.each(filesOf('graal-counters-text').filter((path) => EXPECTED[path].snippetCounters))('%s', async (path) => {
    const { counters } = await read(path)
    const nonZero = groupsOf(counters.filter(({ value }) => value > 0)).map(([group, rows]) => [
      group,
      { ...Object.fromEntries(rows.map(({ name, value }) => [name, Number(value)])), TOTAL: sumOf(rows) }
    ])
    expect({ groups: groupsOf(counters).length, nonZero: Object.fromEntries(nonZero) }).toEqual(
      EXPECTED[path].snippetCounters
    )
  })
})

describe('Dart', () => {
  test.each(filesOf('dart-disassembly'))('%s', async (path) => {
    const { code, edgeCounterOffsets = {}, optimizedMnemonics = {} } = EXPECTED[path]
    const { compilations } = await read(path)
    const rows = compilations.map(async (compilation) => [
      compilation.method.name,
      compilation.compiler === 'dart-optimized',
      compilation.statistics.instructionBytes,
      compilation.instructions,
      (await loadDetail(compilation)).blocks.length,
      compilation.edgeCounters.length
    ])
    expect(await Promise.all(rows)).toEqual(code)

    const find = (name: string, compiler: string) =>
      compilations.find((one) => one.method.name === name && one.compiler === compiler)!
    for (const name in edgeCounterOffsets) {
      expect(
        find(name, 'dart-unoptimized').edgeCounters.map(({ poolOffset, slotOffset }) => [poolOffset, slotOffset])
      ).toEqual(edgeCounterOffsets[name])
    }
    for (const name in optimizedMnemonics) expectMnemonics(find(name, 'dart-optimized'), optimizedMnemonics[name])
  })

  test.each(filesOf('dart-sizes'))('%s', async (path) => {
    const { compilations } = await read(path)
    const own = compilations.filter(({ method }) => method.package.startsWith('package:'))
    const bytes = (list: Compilation[]) => sum(list.map(({ statistics }) => statistics.totalBytes))
    expect(EXPECTED[path]).toMatchObject({
      entries: compilations.length,
      bytes: bytes(compilations),
      withoutLibrary: compilations.filter(({ method }) => method.package === '').length,
      packageEntries: own.length,
      packageBytes: bytes(own)
    })

    // The sizes file rounds up to four bytes.
    const disassembly = await read(path.replace('sizes.json', 'disassembly.txt'))
    const sized = (list: Compilation[]) =>
      list.map(({ method, statistics }) => [method, Math.ceil(statistics.totalBytes / 4)])
    expect(sized(disassembly.compilations)).toEqual(
      expect.arrayContaining(sized(own.filter(({ compiler }) => compiler !== 'dart-stub')))
    )
  })

  test.each(filesOf('dart-stats'))('%s', async (path) => {
    const { rows, totals, largest, slowPaths } = EXPECTED[path]
    const [{ statistics, corrections }] = (await read(path)).tables
    expect(statistics).toMatchObject({
      totalBytes: totals['in total'],
      instructionBytes: totals.instructions + totals.unaccounted,
      unaccountedBytes: 0,
      alignmentBytes: totals.alignment,
      headerBytes: totals['instruction object header'],
      entries: { length: rows }
    })
    for (const [name, bytes, count] of largest) {
      expect(statistics.entries).toContainEqual({
        name,
        bytes: name === 'FunctionEntry' ? bytes + totals.unaccounted : bytes,
        count
      })
    }
    for (const printed in slowPaths) {
      const [bytes, count, owner] = slowPaths[printed]
      expect(statistics.entries).toContainEqual({ name: `SlowPath:${owner}`, bytes, count })
      expect(corrections).toContainEqual(expect.objectContaining({ printed, corrected: `SlowPath:${owner}` }))
    }
  })
})
