import { describe, expect, test } from 'vitest'
import { parseCount } from '../../../src/main/importers/graal/counts'
import { fixtureText, importText, lineOf } from '../../support/import-text'

const rows = async (text: string) =>
  (await importText(text)).counters.map(({ group, name, value }) => `${group}|${name}|${value}`)

describe('the text report', () => {
  const report = (...groups: string[]) =>
    `====== dynamic counters (3 in total) ======\n${groups.join('')}============================\n`
  const group = (name: string, value: number) =>
    `=========== ${name} (dynamic counters):\n  ${value} 100%  row\n  ${value} total\n`

  test('keeps static counters apart, names methods, and has the totals as printed', async () => {
    const { counters, problems } = await importText(fixtureText('graal/counters.txt'))
    expect(problems).toEqual([])
    expect(counters.filter(({ name }) => name === 'demo.Workload.sum(int[])')).toMatchObject([
      { group: 'METHOD_INVOCATION_COUNTER (static)', value: 1n, method: { member: 'sum', parameters: ['int[]'] } },
      { group: 'METHOD_INVOCATION_COUNTER', printedTotal: 702286n },
      { group: 'METHOD_ITERATION_COUNTER (static)' },
      { group: 'METHOD_ITERATION_COUNTER' }
    ])
    expect(counters.filter(({ name, method }) => name.startsWith('Stub<') && method)).toEqual([])
  })

  test('of timed reports only the last counts, also for a group that it lacks', async () => {
    expect(await rows(`${report(group('a', 1), group('b', 2))}output\n${report(group('a', 3))}`)).toEqual(['a|row|3'])
  })

  test('reads rates, and counts beyond 2^53', async () => {
    const text = report(
      '=========== ~io (dynamic counters), time = 1.5 s:\n 9,007,199,254,740,993/s 100%  a b\n 9,007,199,254,740,993/s total\n'
    )
    expect((await importText(text)).counters).toMatchObject([
      { group: '~io', name: 'a b', value: 2n ** 53n + 1n, description: 'per second' }
    ])
  })

  test("passes over the program's output, and reports a damaged row", async () => {
    const text = report(group('a', 1).replace('  1 total', 'tick\n  1x4  50%  broken\n  1 total'))
    expect(await importText(text)).toMatchObject({
      counters: [{ name: 'row' }],
      problems: [{ line: lineOf(text, 'broken') }]
    })
  })
})

describe('the CSV', () => {
  const CSV = fixtureText('graal/counters.csv')
  const cells = CSV.trimEnd()
    .split('\n')
    .map((line) => line.split(';'))
  const expected = cells.map((row) => row.slice(1).join('|'))
  const write = (join: (row: string[]) => string) => cells.map(join).join('\n')

  test.each<[string, string]>([
    ['as written', CSV],
    ['without its last line end', CSV.trimEnd()],
    ['with commas and quotes', write((row) => row.map((cell) => `"${cell}"`).join(','))],
    ['with commas alone', write((row) => row.join(','))],
    ['with carriage returns alone', CSV.replaceAll('\n', '\r')],
    ['with decimal points', write((row) => `${row.join(';')}.0`)],
    ['with exponents', write((row) => [...row.slice(0, 3), Number(row[3]).toExponential(8)].join(';'))],
    ['with tabs', write((row) => row.join('\t'))],
    ['with spaces and an empty column', write((row) => `${row.join(' ; ')};`)],
    [
      'with a title, a header and blank rows',
      `Run 3\nkind;group;name;value\n${write((row) => `${row.join(';')}\n;;;\n`)}`
    ],
    ['with grouped digits', write((row) => [...row.slice(0, 3), Number(row[3]).toLocaleString('de')].join(';'))]
  ])('%s', async (_, text) => {
    expect(await rows(text)).toEqual(expected)
    expect((await importText(text)).problems).toEqual([])
  })

  test.each([1, 9])('goes on after %i lines of other text', async (lines) => {
    const output = 'round 1; 20 ms\n'.repeat(lines)
    const text = `dynamic counters;g;a;1\ndynamic counters;g;b;1\n${output}dynamic counters;g;b;2\n${output}`
    expect(await rows(text)).toEqual(['g|a|1', 'g|b|2'])
    expect((await importText(text)).problems).toEqual([])
  })

  test('leaves the record after it whole', async () => {
    const { counters, compilations, problems } = await importText(CSV + fixtureText('hotspot/switch.log') + CSV)
    expect([counters.length, compilations.length, problems]).toEqual([expected.length, 1, []])
  })

  test('has quoted separators, static groups and repeated reports', async () => {
    const text = 'dynamic counters;g;"a;b";1\nstatic counters;g;c;2\ndynamic counters;g;"a;b";3\n'
    expect(await rows(text)).toEqual(['g|a;b|3', 'g (static)|c|2'])
  })

  test.each([
    'dynamic counters;g;rounded;1.23E+07',
    'dynamic counters;g;"open;5',
    'dynamic counters;g;7',
    'ters;g;c;7'
  ])('%s costs that row only', async (row) => {
    const text = `dynamic counters;g;a;1\n${row}\ndynamic counters;g;b;2\n`
    expect(await importText(text)).toMatchObject({
      counters: [{ name: 'a' }, { name: 'b' }],
      problems: [{ line: 2 }]
    })
  })
})

describe('snippet counters', () => {
  const SNIPPETS = fixtureText('graal/snippets.txt')

  test('have names with colons, descriptions, and no row for the total', async () => {
    const { counters, problems } = await importText(SNIPPETS)
    expect(problems).toEqual([])
    expect(counters.filter(({ group, value }) => group === 'MonitorEnters' && value > 0)).toMatchObject([
      { name: 'lock{bias:existing}', value: 38720n, description: 'bias-locked previously biased object' }
    ])
  })

  test.each(['de', 'fr', 'de-CH', 'en-IN', 'ar-EG', 'fa'])('read the same in the locale %s', async (locale) => {
    const local = SNIPPETS.replace(/([\d.]+)%( +)([\d,]+)/g, (_, share, gap, count) => {
      const [percent, value] = [share, count.replaceAll(',', '')].map((text) => Number(text).toLocaleString(locale))
      return `${percent}%${gap}${value}`
    })
    expect(await rows(local)).toEqual(await rows(SNIPPETS))
  })

  test("are not a program's own heading", async () => {
    expect(await importText(`Counters: 5\nall done\n${SNIPPETS}`)).toMatchObject({
      problems: [],
      counters: { length: (await rows(SNIPPETS)).length }
    })
  })
})

test.each(['', '1.5', '12,34', '1e6', '0x10', '1,,000'])('"%s" is no count', (text) => {
  expect(parseCount(text)).toBeNull()
})
