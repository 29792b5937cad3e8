import { parse } from 'csv-parse/sync'
import type { Counter } from '../../model/profile'
import type { Importer } from '../importer'
import { findLine } from '../lines'
import { benchmarkCounter } from './benchmark-counters'
import { parseCell } from './counts'

const ROW_START = /^[ "]{0,8}(?:[Dd]ynamic|DYNAMIC|[Ss]tatic|STATIC) (?:[Cc]ounters|COUNTERS)[ "]{0,8}[;,\t|]/

/** What is left of a row that has lost its start. */
const ROW_REMAINS = /counters[ "]{0,8}[;,\t|]|^(?:[^;]*;){3}[ "]{0,8}\d+[ "]{0,8}$/i
const EMPTY_ROW = /^[\s;,|"]*$/

/** `kind;group;name;value`, also as a spreadsheet saves it. A record is a run of rows, up to any other text. */
export const graalCountersCsv: Importer = {
  id: 'graal-counters-csv',
  opening: ROW_START,
  length: (bytes, seenBytes) =>
    findLine(bytes, seenBytes, (line) => !ROW_START.test(line) && !EMPTY_ROW.test(line) && !ROW_REMAINS.test(line)),

  read(record, contents) {
    const lines = record.bytes
      .toString()
      .replaceAll('\u00a0', ' ')
      .split(/\r\n?|\n/)
    const delimiter = ROW_START.exec(lines[0])?.[0].at(-1) ?? ';'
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
