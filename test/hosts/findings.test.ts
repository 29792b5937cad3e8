import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { lirscope, lirscopeJson } from '../support/command-line.ts'
import { folderWith } from '../support/dumps.ts'

const DUMP = 'resources/sample-dump'
const GCD = 'resources/examples/gcd.lir'
const output = async (...args: string[]) => (await lirscope(...args)).stdout

describe('findings', () => {
  test.each([['text'], ['md'], ['html'], ['json'], ['csv', '--table', 'findings']])(
    'stand in %s, with their numbers',
    async (...format) => {
      const text = await output('report', 'test/fixtures/hotspot/method-entries.log', '--format', ...format)
      expect(text).toContain('Many receivers, one target')
      expect(text).toContain('337,952 calls on 3 or more classes')
    }
  )

  test('obey --include and --exclude', async () => {
    const { findings } = await lirscopeJson('report', DUMP, '--include', 'mega,surprise', '--exclude', 'surprise')
    expect(findings).toMatchObject([
      { rule: 'megamorphic', method: 'demo.Workload.mega(Workload$Shape)', place: 'bci 1' }
    ])
  })

  test('link to their methods in HTML', async () => {
    const html = await output('report', DUMP, '--format', 'html')
    const links = [...html.matchAll(/href="#(method-\d+)">(?:Hot|Compiled|Mostly)[^<]*<\/a><td class="t">([^<]+)/g)]
    expect(links.length).toBeGreaterThan(2)
    for (const [, id, method] of links) expect(new RegExp(`id="${id}".*?<b>([^<]+)`).exec(html)?.[1]).toBe(method)
  })
})

describe('estimates', () => {
  const counters = () =>
    join(
      folderWith({ 'x.csv': 'dynamic counters;METHOD_INVOCATION_COUNTER;demo.Workload.mono(Workload$Shape);1000\n' }),
      'x.csv'
    )

  test('rank methods by call, and by total where invocations were counted', async () => {
    const table = ['--format', 'csv', '--table', 'estimates']
    const [plain, counted] = [
      await output('report', DUMP, ...table),
      await output('report', DUMP, counters(), ...table)
    ]
    expect(plain.split('\n')[1]).toContain('Workload.gcd')
    // Counted in its listing: two of prologue, six of body and six of return.
    expect(counted.split('\n')[1]).toBe('demo.Workload.mono(Workload$Shape),1888,14,1000,14000')
  })

  test.each(['op', 'block', 'mnemonic'])('by %s add up to the total, in text and in tables', async (place) => {
    expect(await output('report', DUMP, '--method', 'mono')).toContain(`Estimated executed instructions by ${place}`)
    const table = ['--include', 'mono', '--format', 'csv', '--table', `estimated-${place}s`]
    const [, ...rows] = (await output('report', DUMP, counters(), ...table)).trim().split('\n')
    expect(rows.reduce((sum, row) => sum + Number(row.split(',').at(-1)), 0)).toBe(14_000)
  })

  test('stand in JSON and HTML', async () => {
    const { compilations } = await lirscopeJson('report', DUMP, counters(), '--method', 'mono')
    expect(compilations).toMatchObject([
      { measuredInvocations: 1000, estimated: { mnemonics: { ret: expect.closeTo(1) } } }
    ])
    expect(await output('report', DUMP, '--format', 'html')).toContain('Estimated executed instructions by mnemonic')
  })
})

describe('--pgo', () => {
  test.each(['text', 'md', 'html', 'csv'])('sets both runs side by side in %s', async (format) => {
    const text = await output('run', GCD, 'gcd', '1071', '462', '--pgo', '--format', format)
    expect(text).toMatch(/Baseline.*Optimised.*Bytes.*Executed instructions.*Taken branches.*Time/s)
  })

  test("does not pass the interpreter's times off as an effect of recompiling", async () => {
    const table = await output('run', GCD, 'gcd', '4', '6', '--pgo', '--interpret', '--table', 'pgo')
    expect(table).toContain('only the bytes can be compared')
    expect(table).not.toContain('Time')
  })

  test('times code without counters, and still counts as --count does', async () => {
    const instruments = (report: { statistics: { entries: { name: string }[] } }) =>
      report.statistics.entries.filter(({ name }) => name.startsWith('<instrument:'))
    const args = ['run', GCD, 'gcd', '1071', '462']
    const [pgo, counted] = [await lirscopeJson(...args, '--pgo'), await lirscopeJson(...args, '--count', 'all')]
    expect([instruments(pgo), instruments(pgo.baseline)]).toEqual([[], []])
    expect(instruments(counted)).not.toEqual([])
    expect(pgo.baseline.counters).toEqual(counted.counters)
    for (const { compilations, counters } of [pgo, pgo.baseline]) {
      expect(compilations[0].executed.all.total).toBe(counters[0].value)
    }
    expect(pgo.run.takenBranches).toBeLessThanOrEqual(pgo.baseline.run.takenBranches)
  })
})
