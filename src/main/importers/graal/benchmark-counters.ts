import { parse } from 'csv-parse/sync'
import type { Counter } from '../../model/profile'
import type { DumpRecord, Importer } from '../importer'
import { parseJavaMethod } from '../java-names'
import { findLine, nextLine } from '../lines'
import { parseCount } from './counts'

const TEXT_ID = 'graal-counters'

const REPORT_HEADING = /^={6} dynamic counters \(/
const GROUP_HEADING = /^={11} (.+) \((dynamic|static) counters\)/
const ROW = /^\s*(-?[\d,]+)(\/s)? +-?\d+% +(\S.*)/
const TOTAL = /^\s*(-?[\d,]+)(?:\/s)? total$/

/** Graal prints at most 100 rows. The rest is room for what the program prints meanwhile. */
const MAX_GROUP_BYTES = 256 * 1024

/** The text report. A record is one group, or the heading of a report, which timed counters print again and again. */
export const graalCounters: Importer = {
  id: TEXT_ID,
  opening: /={6} dynamic counters \(\d+ in total\)|={11} .{1,500} \((?:dynamic|static) counters\)/,

  length(bytes, seenBytes) {
    if (REPORT_HEADING.test(bytes.toString('latin1', 0, 32))) return nextLine(bytes, 0)
    const last = findLine(bytes, seenBytes, (line) => TOTAL.test(line) || line.startsWith('======'))
    if (last === null) return bytes.length > MAX_GROUP_BYTES ? nextLine(bytes, 0) : null
    return bytes.toString('latin1', last, last + 1) === '=' ? last : nextLine(bytes, last)
  },

  read(record, contents) {
    const lines = record.lines()
    const notes = (record.facts.notes ??= {})
    const [, group, kind] = GROUP_HEADING.exec(lines[0]) ?? []
    if (!group) {
      notes[TEXT_ID] = String(record.origin.line)
      return
    }
    const report = Number(notes[TEXT_ID] ?? 0)
    const printedTotal = parseCount(lines.map((line) => TOTAL.exec(line.trimEnd())?.[1]).find(Boolean) ?? '')
    if (printedTotal === null && record.finished)
      record.warn(record.origin.line, `The counters of '${group}' end early.`)
    // The last line is empty, or else the total or a row whose name may be cut short.
    lines.slice(1, -1).forEach((line, index) => {
      const [, digits, rate, name] = ROW.exec(line) ?? []
      const value = name ? parseCount(digits) : null
      if (value !== null) {
        const description = rate && 'per second'
        contents.counters.push({
          ...counter(record, kind, group, name.trimEnd(), value),
          report,
          ...(description && { description }),
          ...(printedTotal !== null && { printedTotal })
        })
      } else if (/\d% /.test(line)) {
        record.warn(record.origin.line + index + 1, 'Skipped this counter: expected a count, a percentage and a name.')
      }
    })
  }
}

const CSV_OPENING = /^[ "]{0,8}(?:[Dd]ynamic|DYNAMIC|[Ss]tatic|STATIC) (?:[Cc]ounters|COUNTERS)[ "]{0,8}([;,\t|])/

/** `kind;group;name;value`, also as a spreadsheet saves it. Graal writes nothing else to that file, so it is one record. */
export const graalCountersCsv: Importer = {
  id: 'graal-counters-csv',
  opening: new RegExp(CSV_OPENING.source.replace('([', '(?:[')),
  length: () => null,

  read(record, contents) {
    const lines = record.lines()
    const delimiter = CSV_OPENING.exec(lines[0])?.[1] ?? ';'
    // Each timed report repeats every counter so far, so the last values are the last report.
    const latest = new Map<string, Counter>()
    lines.forEach((line, index) => {
      const fields = splitRow(line, delimiter)
      if (fields.length === 0) return
      const kind = /^(dynamic|static) counters$/i.exec(fields[0].trim())?.[1].toLowerCase()
      const value = fields.length >= 4 ? parseCount(fields[fields.length - 1]) : null
      if (kind && value !== null) {
        const row = counter(record, kind, fields[1].trim(), fields.slice(2, -1).join(delimiter).trim(), value)
        latest.set(`${row.group}\n${row.name}`, row)
      } else {
        const expected = ['"dynamic counters"', 'a group', 'a name', 'a whole number'].join(', ')
        record.warn(record.origin.line + index, `Skipped this row: expected ${expected}.`)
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

/** Static counters count the places in the code, not what ran, so they must never be added to dynamic ones. */
function counter(record: DumpRecord, kind: string, group: string, name: string, value: bigint): Counter {
  return {
    file: record.origin.file,
    group: kind === 'static' ? `${group} (static)` : group,
    name,
    value,
    method: parseJavaMethod(name)
  }
}
