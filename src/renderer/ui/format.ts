const WHOLE = new Intl.NumberFormat('en-US')
const SIGNIFICANT = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 3 })
const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 })
const PERCENT = new Intl.NumberFormat('en-US', { style: 'percent', minimumFractionDigits: 1, maximumFractionDigits: 1 })

/** Whole numbers in full; a fraction, which is an estimate or an average, to three digits. */
export function formatNumber(value: number | bigint): string {
  if (typeof value === 'bigint' || Number.isInteger(value)) return WHOLE.format(value)
  if (value >= 1000) return WHOLE.format(Math.round(value))
  return value < 0.001 ? '<0.001' : SIGNIFICANT.format(value)
}

/** At most six characters, for a narrow column. */
export function formatShort(value: number): string {
  return value < 100_000 ? formatNumber(value) : COMPACT.format(value)
}

/** Never rounds to none or to all. */
export function formatPercent(ratio: number): string {
  if (ratio > 0 && ratio < 0.0005) return '<0.1%'
  if (ratio < 1 && ratio >= 0.9995) return '>99.9%'
  return PERCENT.format(ratio)
}

/** `1 byte`, `2,048 bytes`. */
export function formatCount(count: number | bigint, noun: string): string {
  return `${formatNumber(count)} ${noun}${Number(count) === 1 ? '' : 's'}`
}

export function fileName(path: string): string {
  return path.split(/[\\/]/).at(-1) ?? path
}
