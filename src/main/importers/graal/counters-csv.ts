import { parse } from 'csv-parse/sync'
import type { Counter } from '../../model/profile'
import type { Importer } from '../importer'
import { nextLine } from '../lines'
import { benchmarkCounter } from './benchmark-counters'
import { parseCell } from './counts'

const ID = 'graal-counters-csv'

/** More lines than this in a row that are no counters are no damage either: the table has ended. */
const MAX_STRAY_LINES = 3

const ROW_START = /^[ "]{0,8}(?:[Dd]ynamic|DYNAMIC|[Ss]tatic|STATIC) (?:[Cc]ounters|COUNTERS)[ "]{0,8}[;,\t|]/

/** `kind;group;name;value`, also as a spreadsheet saves it. The whole table is one record. */
export const graalCountersCsv: Importer = {
  id: ID,
  opening: ROW_START,

  length(bytes) {
    let end = 0
    let strayLines = 0
    for (let start = 0; start < bytes.length;) {
      const line = bytes.toString('latin1', start, (start = nextLine(bytes, start)))
      if (ROW_START.test(line)) [end, strayLines] = [start, 0]
      else if (/[^\s;,|"]/.test(line) && ++strayLines > MAX_STRAY_LINES) return end
    }
    return null
  },

  read(record, contents) {
    const lines = record.bytes
      .toString()
      .replaceAll('\u00a0', ' ')
      .split(/\r\n?|\n/)
    const delimiter = ROW_START.exec(lines[0])?.[0].at(-1) ?? ';'
    const notes = (record.facts.notes ??= {})
    if (notes[ID])
      record.warn(record.origin.line, 'This is a second table of counters. Its groups replace those above.')
    notes[ID] = 'seen'
    // Each timed report repeats every counter so far, so the last values are the last report.
    const latest = new Map<string, Counter>()
    lines.forEach((line, index) => {
      const fields = splitRow(line, delimiter)
      if (fields.length === 0) return
      const kind = /^(dynamic|static) counters$/i.exec(fields[0].trim())?.[1].toLowerCase()
      const value = fields.length >= 4 ? parseCell(fields[fields.length - 1]) : null
      if (kind && value !== null) {
        const row = benchmarkCounter(record, kind, fields[1].trim(), fields.slice(2, -1).join(delimiter).trim(), value)
        latest.set(`${row.group}\n${row.name}`, row)
      } else {
        const cause =
          kind && fields.length >= 4
            ? `'${fields.at(-1)?.slice(0, 40)}' is not an exact whole number`
            : 'expected kind;group;name;value'
        record.warn(record.origin.line + index, `Skipped this row: ${cause}.`)
      }
    })
    contents.counters = [...latest.values()]
  }
}

/** Without the empty cells at its end. Row by row, so that a lost quote costs one row. */
function splitRow(line: string, delimiter: string): string[] {
  const options = { delimiter, trim: true, relax_quotes: true, skip_records_with_error: true }
  const fields = line.includes('"') ? (parse(line, options)[0] ?? [line]) : line.split(delimiter)
  return fields.slice(0, fields.findLastIndex((field) => field.trim() !== '') + 1)
}
