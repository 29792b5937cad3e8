import { escapeUTF8 } from 'entities/escape'
import { clip, printable } from '../cells'

/** HTML that needs no further escaping. */
export class Markup {
  constructor(readonly source: string) {}
}

type Part = Markup | string | number | false | null | undefined | readonly Part[]

/** Whatever is not `Markup` already becomes text, so that no name from a dump can become an element. */
export function markup(strings: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(strings.reduce((source, string, index) => source + sourceOf(parts[index - 1]) + string))
}

function sourceOf(part: Part): string {
  if (part instanceof Markup) return part.source
  if (typeof part === 'string' || typeof part === 'number') return escapeUTF8(clip(printable(String(part)), 500))
  return part ? part.map(sourceOf).join('') : ''
}
