import { expect, test } from 'vitest'
import { fixtureText, importText } from '../../support/import-text'

const STATS = fixtureText('dart/stats.txt')

const tableOf = async (text: string) => (await importText(text)).tables[0]

test('bytes that the VM counts twice go to the inner span', async () => {
  const { statistics, corrections, shapes } = await tableOf(STATS)
  expect(statistics).toMatchObject({ totalBytes: 285424, instructionBytes: 262542 - 5031, unaccountedBytes: 0 })
  expect(statistics.entries).toContainEqual({ name: 'FunctionEntry', bytes: 12213 - 4943 - 88, count: 1193 })
  expect(corrections).toContainEqual({
    subject: 'unaccounted',
    printed: '-5031',
    corrected: '0',
    reason: expect.stringContaining('<intrinsics>')
  })
  expect(shapes).toEqual({ functions: 1193, returnConstant: 31, returnConstantWithLoadField: 43, wasteful: null })
})

test('shifted slow paths get their owners back', async () => {
  const { statistics, corrections } = await tableOf(STATS)
  expect(statistics.entries).toContainEqual({ name: 'SlowPath:CheckStackOverflow', bytes: 9883, count: 918 })
  expect(corrections).toContainEqual(
    expect.objectContaining({ printed: 'SlowPath:Utf8Scan', corrected: 'SlowPath:GenericCheckBound' })
  )
})

test('a table that shows neither fault is left as printed', async () => {
  const sound = STATS.replace('SlowPath:DoubleToSmi', 'SlowPath:CheckStackOverflow')
    .replace('-5031', '12')
    .replace('285424', '290467')
  const { statistics, corrections } = await tableOf(sound)
  expect(corrections).toEqual([])
  expect(statistics).toMatchObject({ instructionBytes: 262542, unaccountedBytes: 12 })
  expect(statistics.entries).toContainEqual({ name: 'SlowPath:Utf8Scan', bytes: 2111, count: 407 })
})

test('a lost row is reported, and its bytes are unaccounted', async () => {
  expect(await importText(STATS.replace(/.* CreateArray\n/, 'tick\n'))).toMatchObject({
    tables: [{ statistics: { totalBytes: 285424, unaccountedBytes: 610 } }],
    problems: [{ message: expect.stringContaining('610 bytes') }]
  })
})

test.each([
  ['8825 bytes alignment', '8826 bytes alignment'],
  ['bytes alignment', 'bytes']
])('refuses a table with %s as %s', async (good, bad) => {
  expect(await importText(STATS.replace(good, bad))).toMatchObject({
    tables: [],
    problems: [{ message: expect.stringContaining('add up') }]
  })
})
