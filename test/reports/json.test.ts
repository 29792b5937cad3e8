import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import { COMPARISON } from '../../src/main/reports/json/comparison-schema.ts'
import { REPORT } from '../../src/main/reports/json/schema.ts'
import { lirscope, lirscopeJson } from '../support/command-line.ts'
import { folderWith } from '../support/dumps.ts'

const VERSION_1 = 'test/fixtures/reports/version-1.json'
const CHECKS = 'resources/examples/checks.lir'
const saved = (content: string | Buffer) => join(folderWith({ 'saved.json': content }), 'saved.json')

test.each([
  ['report', REPORT],
  ['comparison', COMPARISON]
])('the published schema of a %s is current (vitest -u renews it)', async (name, schema) => {
  const published = `${JSON.stringify(z.toJSONSchema(schema, { io: 'input', reused: 'ref' }), null, 2)}\n`
  await expect(published).toMatchFileSnapshot(`../../docs/schemas/${name}.json`)
})

test.each([
  [['report', 'test/fixtures/graal', 'test/fixtures/hotspot', 'test/fixtures/dart']],
  [['report', 'resources/sample-dump', '--method', 'mega']],
  [['run', 'resources/examples/shapes.lir', '--pgo', '--method-profiles', '--edge-counters', '--snippet-counters']]
])('%j reopens with all that it held', async (args) => {
  const json = await lirscopeJson(...args)
  expect(REPORT.parse(json)).toEqual(json)
  expect(await lirscopeJson('report', saved(JSON.stringify(json)))).toEqual(json)
})

test('a comparison has just the fields of its schema', async () => {
  for (const sides of [
    [`${CHECKS}#walk`, `${CHECKS}#display`, '--run'],
    ['test/fixtures/graal', 'resources/sample-dump']
  ]) {
    const json = await lirscopeJson('diff', ...sides)
    expect(COMPARISON.parse(json)).toEqual(json)
  }
})

test.each(['resources/sample-dump', 'resources/examples', 'test/fixtures/dart'])(
  'a baseline of %s equals it',
  async (path) => {
    const baseline = saved((await lirscope('report', path, '--format', 'json')).stdout)
    const comparison = await lirscopeJson('diff', baseline, path)
    expect(comparison).toMatchObject({ growth: 0, methods: [], ops: [], counters: [] })
    expect(comparison.unchanged).toBeGreaterThan(3)
  }
)

test('a baseline without code shows no lines, rather than all lines as new', async () => {
  const baseline = saved((await lirscope('report', 'resources/sample-dump', '--format', 'json')).stdout)
  const { methods } = await lirscopeJson('diff', baseline, 'resources/sample-dump', '--method', 'mega')
  expect(methods).toMatchObject([{ status: 'same', code: null }])
})

test('a baseline of much LIR has bare code, in which an edited constant is still the only change', async () => {
  const program = (edited: number) =>
    Array.from({ length: 100 }, (_, index) => {
      const ops = `  a = call f${index >> 1}(a)\n`.repeat(25) + `  a = add a, ${index === edited ? 3 : 2}`
      return `func f${index}(a: i64) -> i64 {\nentry:\n${ops}\n  return a\n}\n`
    }).join('')
  const folder = folderWith({ 'before.lir': program(-1), 'after.lir': program(7) })
  const report = await lirscopeJson('report', join(folder, 'before.lir'))
  expect(report.compilations.filter(({ code, layout }) => !code || layout)).toEqual([])

  const { methods } = await lirscopeJson('diff', saved(JSON.stringify(report)), join(folder, 'after.lir'))
  expect(methods.map(({ method }) => method)).toEqual(['f7'])
  expect(methods[0].code.filter(({ status }) => status !== 'same')).toHaveLength(1)
})

describe('a report of version 1', () => {
  const text = readFileSync(VERSION_1, 'utf8')

  test.each([
    ['as written', text],
    ['from a PowerShell redirect', Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le')],
    ['compressed', gzipSync(text)]
  ])('opens %s', async (_, content) => {
    const { compilations, profiles } = await lirscopeJson('report', saved(content))
    expect(compilations).toMatchObject([{ method: 'demo.Workload.mega(Workload$Shape)', bytes: 241, profile: 0 }])
    expect(profiles[0].sites[0].receivers).toHaveLength(5)
  })

  test.each([
    [
      'a newer version',
      text.replace('"schemaVersion": 1', '"schemaVersion": 2'),
      'schemaVersion 2, so a newer Lirscope'
    ],
    ['a cut', text.slice(0, 999), 'damaged or cut short'],
    ['a wrong type', text.replace('"bytes":241', '"bytes":"many"'), 'damaged at compilations.0.bytes'],
    ['a wrong index', text.replace('"entry":0', '"entry":7'), 'index 7'],
    ['other JSON', '{"name": "x"}', 'not a Lirscope report']
  ])('with %s is refused by name', async (_, content, cause) => {
    const file = saved(content)
    const { status, stdout, stderr } = await lirscope('report', file)
    expect({ status, stdout }).toEqual({ status: 2, stdout: '' })
    expect(stderr).toContain(`${file}: `)
    expect(stderr).toContain(cause)
    expect((await lirscope('diff', file, CHECKS, '-o', file)).status).toBe(2)
    expect(readFileSync(file, 'utf8')).toBe(content)
  })
})
