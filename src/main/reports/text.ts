import { styleText } from 'node:util'
import type { CodeRow, Status } from '../analysis/diff/comparison'
import { count, formatCell, printable } from './cells'
import { methodData } from './layouts/method-data'
import { findTable, outlineOf } from './outline'
import { excerpt, type Card, type Table } from './outline/outline'
import type { Subject } from './report'
import type { FormatOptions } from './writer'

type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow'
type Paint = (style: Style | undefined, text: string) => string

/** A longer cell pushes its own row out of line, rather than widening all rows. */
const MAX_COLUMN_WIDTH = 64

const TONES = { good: 'green', bad: 'red' } as const
const MARKS: Record<Status, [string, Style | undefined]> = {
  same: [' ', undefined],
  changed: ['~', 'yellow'],
  added: ['+', 'green'],
  removed: ['-', 'red']
}

export function* write(subject: Subject, { table, top = Infinity, colour }: FormatOptions): Iterable<string> {
  const paint: Paint = (style, text) => (colour && style ? styleText(style, text, { validateStream: false }) : text)
  const outline = outlineOf(subject)
  if (table) return yield* tableLines(findTable(outline, table), top, paint)

  yield `${paint('bold', printable(outline.title))}\n`
  const width = widthOf(outline.facts.map(({ label }) => label))
  for (const { label, value, tone } of outline.facts) {
    yield `  ${label.padEnd(width)}  ${paint(tone && TONES[tone], printable(value))}\n`
  }
  for (const note of outline.notes) yield `${printable(note)}\n`
  yield* sections(outline.tables, top, paint)
  if (subject.focused) for (const card of outline.cards) yield* cardLines(card(), top, paint)
  for (const { run, profiles } of 'report' in subject ? subject.report.trials : []) {
    const entered = profiles.filter(({ invocations }) => invocations > 0)
    if (entered.length === 0) continue
    yield `\n${paint('bold', `Method profiles of ${printable(run.call)}`)}\n`
    yield* methodData(entered)
  }
}

function* sections(tables: readonly Table[], top: number, paint: Paint): Iterable<string> {
  for (const table of tables) {
    if (table.shown || table.rows.length === 0) continue
    yield '\n'
    yield* tableLines(table, top, paint)
  }
}

function* cardLines({ title, summary, left, right, code }: Card, top: number, paint: Paint): Iterable<string> {
  yield `\n${paint('bold', `== ${printable(title)} ==`)}\n${printable(summary)}\n`
  yield* sections([...left, ...right], top, paint)
  if (!code) return
  yield `\n${paint('bold', 'Machine code')}\n`
  yield* sideBySide(code, paint)
}

function* tableLines(table: Table, top: number, paint: Paint): Iterable<string> {
  const { title, note, columns, rows, total, omitted } = excerpt(table, top)
  const header = columns.map((column) => printable(column.title))
  const body = [...rows, ...(total ? [total] : [])].map((row) =>
    row.map((cell, at) => formatCell(cell, columns[at].kind))
  )
  const widths = header.map((title, at) => widthOf([title, ...body.map((row) => row[at])]))
  const line = (cells: string[]): string =>
    cells
      .map((cell, at) => (columns[at].kind === 'text' ? cell.padEnd(widths[at]) : cell.padStart(widths[at])))
      .join('  ')
      .trimEnd()

  yield `${paint('bold', printable(title))}\n`
  if (note) yield `${printable(note)}\n`
  yield `  ${paint('dim', line(header))}\n`
  for (const row of body.slice(0, rows.length)) yield `  ${line(row)}\n`
  if (omitted > 0) yield `  ${paint('dim', `… and ${count(omitted)} more; --top 0 shows all`)}\n`
  if (total) yield `  ${line(body[rows.length])}\n`
}

export function* sideBySide(code: readonly CodeRow[], paint: Paint = (_, text) => text): Iterable<string> {
  const labelWidth = widthOf(code.map(({ label }) => (label ? `${label}:` : '')))
  const width = widthOf(code.map(({ before }) => before?.text ?? ''))
  for (const { status, label, before, after } of code) {
    const [mark, style] = MARKS[status]
    const sides = `${(before?.text ?? '').padEnd(width)} | ${after?.text ?? ''}`
    yield `${paint(style, printable(`${mark} ${(label ? `${label}:` : '').padEnd(labelWidth)} ${sides}`).trimEnd())}\n`
  }
}

function widthOf(cells: readonly string[]): number {
  return cells.reduce((width, { length }) => Math.max(width, Math.min(length, MAX_COLUMN_WIDTH)), 0)
}
