import { Readable } from 'node:stream'
import { text } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { withoutPrefix } from '../../src/main/importers/line-prefix'
import { fixtureText, importText } from '../support/import-text'

const LOG = `Größe\n\n  indented\r\n${'long '.repeat(60)}\n12:00:00 is the time\nlast`

/** After a first chunk of some lines, one byte at a time. */
function strip(log: string) {
  const bytes = Buffer.from(log)
  const first = bytes.indexOf('is the time')
  const rest = Array.from(bytes.subarray(first), (byte) => Buffer.of(byte))
  return text(withoutPrefix(Readable.from([bytes.subarray(0, first), ...rest])))
}

test.each([
  '2025-01-31T12:00:00.1234567Z ',
  '[2025-01-31T12:00:00.123Z] ',
  '[12:00:00] ',
  '12:00:00  ',
  '2025-01-31T12:00:00.123456Z 01O ',
  '2025-01-31T12:00:00.123456789+01:00 stdout F ',
  'I/flutter ( 1234): ',
  '01-31 12:00:00.123  1234  1250 I flutter : ',
  'app-1  | ',
  '     [java] '
])('removes "%s" from every line', async (prefix) => {
  const lines = `${LOG}\n${LOG}`.split('\n')
  expect(await strip(lines.map((line) => prefix + line).join('\n'))).toBe(lines.join('\n'))
  expect(await strip(lines.map((line) => (line ? prefix + line : prefix.trimEnd())).join('\n'))).toBe(lines.join('\n'))
})

test('leaves a log alone in which only the program stamps its lines', async () => {
  const log = `12:00:00 started\n${LOG}`
  expect(await strip(log)).toBe(log)
})

test('profiles behind a prefix that is not known come with a warning', async () => {
  const { problems } = await importText(fixtureText('hotspot/types.log').replace(/^/gm, 'vm says: '))
  expect(problems[0].message).toContain('If its lines have a prefix')
})
