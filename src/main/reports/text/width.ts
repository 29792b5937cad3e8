import { eastAsianWidth } from 'get-east-asian-width'
import { sumBy } from '../../model/collections'

/** Below the combining marks, every character takes one column. */
const MAYBE_NOT_NARROW = /[\u0300-\uffff]/
const ZERO_WIDTH = /[\p{Mn}\p{Me}\p{Cf}]/u

function columnsOf(character: string): number {
  return ZERO_WIDTH.test(character) ? 0 : eastAsianWidth(character.codePointAt(0)!)
}

/** The columns that a terminal gives the text. */
export function widthOf(text: string): number {
  return MAYBE_NOT_NARROW.test(text) ? sumBy([...text], columnsOf) : text.length
}

export function widest(texts: readonly string[]): number {
  return texts.reduce((most, text) => Math.max(most, widthOf(text)), 0)
}

export function padRight(text: string, width: number): string {
  return text.padEnd(width + text.length - widthOf(text))
}

/** The longest start of the text that fits the width, but one character at least. */
export function headOf(text: string, width: number): string {
  let length = 0
  let columns = 0
  for (const character of text) {
    columns += columnsOf(character)
    if (columns > width && length > 0) break
    length += character.length
  }
  return text.slice(0, length)
}
