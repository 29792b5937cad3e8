import { styleText } from 'node:util'
import { printable } from '../cells'
import type { FormatOptions } from '../writer'
import { wrap } from './wrap'

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow'

/** Below this nothing can be laid out, and the terminal's own wrapping does no more harm. */
const MIN_WIDTH = 40

/** Where text goes: a terminal, or by default a file, which has no colour and no right edge. */
export class Screen {
  readonly width: number
  private readonly colour: boolean

  constructor({ width = Infinity, colour = false }: FormatOptions = {}) {
    this.width = Math.max(width, MIN_WIDTH)
    this.colour = colour
  }

  paint(style: Style | undefined, text: string): string {
    return this.colour && style ? styleText(style, text, { validateStream: false }) : text
  }

  paragraph(text: string, style?: Style, indent = ''): string {
    const lines = wrap(printable(text), this.width - indent.length)
    return lines.map((line) => `${indent}${this.paint(style, line)}\n`).join('')
  }
}
