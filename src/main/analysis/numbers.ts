/** Groups digits alike in every locale. */
export function count(value: number | bigint): string {
  return String(value).replace(/\B(?=(?:\d{3})+$)/g, ',')
}

export function quantity(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? '' : 's'}`
}

export function percent(ratio: number): string {
  return `${(100 * ratio).toFixed(1)}%`
}
