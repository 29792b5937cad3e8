import { count, percent, quantity } from '../analysis/numbers'
import type { Cell, ColumnKind } from './outline/outline'

export { count, percent, quantity }

/** Control characters, line separators, and the marks that change the direction of text. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu

/** Keeps text from a dump from steering a terminal or starting a new line. The escapes are also valid in JSON. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

/** For formats of bounded size. */
export function clip(text: string, length = 300): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text
}

export function signed(value: number | bigint): string {
  return `${value > 0 ? '+' : ''}${count(value)}`
}

/** `+12 bytes (+1.5%)` */
export function describeGrowth(growth: number, before: number): string {
  const share = before > 0 && growth !== 0 ? ` (${growth > 0 ? '+' : ''}${((100 * growth) / before).toFixed(2)}%)` : ''
  return `${signed(growth)} ${Math.abs(growth) === 1 ? 'byte' : 'bytes'}${share}`
}

export function duration(seconds: number): string {
  if (seconds >= 1) return `${seconds.toFixed(2)} s`
  return seconds >= 0.001 ? `${(seconds * 1e3).toFixed(2)} ms` : `${(seconds * 1e6).toFixed(1)} µs`
}

export function formatCell(cell: Cell, kind: ColumnKind): string {
  if (cell === null) return ''
  if (typeof cell === 'string') return printable(cell)
  if (kind === 'share') return percent(Number(cell))
  if (kind === 'shift') return `${cell > 0 ? '+' : ''}${percent(Number(cell))}`
  if (kind === 'average') return Number(cell).toFixed(1)
  if (kind === 'weight') return Number(cell).toFixed(3)
  if (kind === 'change') return signed(cell)
  return kind === 'count' ? count(cell) : String(cell)
}
