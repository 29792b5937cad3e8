import { headOf, widthOf } from './width'

/** The longest head that ends at a space, else before a parenthesis, else after the punctuation inside a name. */
const BREAKS = [/^.*\S(?=\s)/, /^.+(?=\()/, /^.*[.,:/$_](?=.)/]

/** Breaks text into lines of at most `width` columns. Only the spaces at the breaks are lost. */
export function wrap(text: string, width: number): string[] {
  if (widthOf(text) <= width) return [text]
  const lines: string[] = []
  let rest = text
  for (let fitting; (fitting = headOf(rest, width)).length < rest.length;) {
    const room = rest.slice(0, fitting.length + 1)
    const heads = BREAKS.map((pattern) => pattern.exec(room)?.[0] ?? '')
    const line = heads.find((head) => widthOf(head) > width / 3) ?? fitting
    lines.push(line)
    rest = rest.slice(line.length).trimStart()
  }
  return rest ? [...lines, rest] : lines
}

/** The same, where the lines after the first are indented. */
export function hang(text: string, width: number, indent = '  '): string[] {
  if (widthOf(text) <= width) return [text]
  const [first] = wrap(text, width)
  const rest = wrap(text.slice(first.length).trimStart(), width - indent.length)
  return [first, ...rest.map((line) => indent + line)]
}
