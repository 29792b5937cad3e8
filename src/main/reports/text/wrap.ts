/** The longest head that ends at a space, else before a parenthesis, else after the punctuation inside a name. */
const BREAKS = [/^.*\S(?=\s)/, /^.+(?=\()/, /^.*[.,:/$_](?=.)/]

/** Breaks text into lines of at most `width` characters. Only the spaces at the breaks are lost. */
export function wrap(text: string, width: number): string[] {
  const lines: string[] = []
  let rest = text
  while (rest.length > width) {
    const room = rest.slice(0, width + 1)
    const heads = BREAKS.map((pattern) => pattern.exec(room)?.[0] ?? '')
    const line = heads.find(({ length }) => length > width / 3) ?? wholeCharacters(rest, width)
    lines.push(line)
    rest = rest.slice(line.length).trimStart()
  }
  return rest || lines.length === 0 ? [...lines, rest] : lines
}

/** The same, where the lines after the first are indented. */
export function hang(text: string, width: number, indent = '  '): string[] {
  if (text.length <= width) return [text]
  const [first] = wrap(text, width)
  const rest = wrap(text.slice(first.length).trimStart(), width - indent.length)
  return [first, ...rest.map((line) => indent + line)]
}

function wholeCharacters(text: string, length: number): string {
  const head = text.slice(0, Math.max(length, 2))
  return /[\ud800-\udbff]$/.test(head) ? head.slice(0, -1) : head
}
