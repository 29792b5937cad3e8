import { ELEMENTS, TYPES } from '../arithmetic'
import { CONDITIONS, OPS } from '../ops'
import { KEYWORDS } from '../syntax/headers'
import { NAME_PART, type Mention, type MentionKind } from '../syntax/scanner'
import { BUILTIN_SNIPPETS } from '../verifier/builtin-snippets'
import { describe } from './describe'
import { Document, type Occurrence } from './document'
import type { Completion, Completions, Position } from './types'

/** Typed at the cursor, so that there is a name there for the parser to classify. No user is likely to have it. */
const PROBE = '$probe$'

const IS_NAME_PART = new RegExp(`[${NAME_PART}]`, 'u')

type Candidate = Pick<Mention, 'kind' | 'name' | 'owner'>

/** Everything that may stand at the position. The editor filters by what has been typed. */
export function complete(text: string, position: Position): Completions {
  const lines = text.replace(/^\uFEFF/, '').split(/\r\n?|\n/)
  const line = lines[position.line - 1] ?? ''
  let start = Math.min(position.column - 1, line.length)
  let end = start
  while (start > 0 && IS_NAME_PART.test(line[start - 1])) start--
  while (end < line.length && IS_NAME_PART.test(line[end])) end++
  const before = line.slice(0, start)
  const range = { line: position.line, column: start + 1, endColumn: end + 1 }
  if (/\d/.test(line.charAt(start))) return { range, items: [] }

  // A word alone on a line could be a label without its colon; with more after it, it is an op.
  const after = before.trim() === '' ? ' 0' : line.slice(end)
  lines[position.line - 1] = before + PROBE + after
  const document = new Document(lines.join('\n'))
  const found = document.occurrenceAt(range)
  if (found) return { range, items: itemsFor(document, found, before) }
  const isOutside = before.trim() === ''
  const words = isOutside ? KEYWORDS : /^[^;=(]+:\s*$/.test(before) && !before.includes('{') ? ['cold'] : []
  return { range, items: words.map((label) => ({ label, kind: 'keyword', detail: '', documentation: '' })) }
}

function itemsFor(document: Document, found: Occurrence, before: string): Completion[] {
  const { section, mention } = found
  if (mention.defines) return []
  const { kind } = mention
  const kinds: MentionKind[] = before.trimEnd().endsWith('&')
    ? ['global', 'class', 'function']
    : kind === 'op' && before.trim() === ''
      ? ['op', 'register']
      : [kind]
  // The range holds only what follows a dot.
  const typed = kind === 'counter' ? mention.name.slice(0, mention.name.indexOf(PROBE)) : ''
  const items = kinds
    .flatMap((wanted) => candidates(document, found, wanted))
    .filter(({ name }) => name.startsWith(typed) && !name.includes(PROBE))
    .map((candidate): Completion => {
      const { code = '', summary = '' } = describe(document, section, candidate) ?? {}
      const detail = code.split('\n')[0].replace(/ \{$/, '')
      return { label: candidate.name.slice(typed.length), kind: candidate.kind, detail, documentation: summary }
    })
  const takesNull = kind === 'register' || (kind === 'class' && section.isRun)
  return takesNull ? [...items, { label: 'null', kind: 'literal', detail: 'ref', documentation: '' }] : items
}

function candidates(document: Document, { section, mention: { owner } }: Occurrence, kind: MentionKind): Candidate[] {
  const { functions, snippets, methods, classes, globals } = document.declarations
  const mentioned = (mentions: Mention[]): string[] =>
    mentions.filter((other) => other.kind === kind).map(({ name }) => name)
  const names: Record<MentionKind, () => Iterable<string>> = {
    op: () => Object.keys(OPS),
    condition: () => Object.keys(CONDITIONS),
    type: () => TYPES,
    element: () => ELEMENTS,
    register: () => document.read(section).registers.keys(),
    label: () => mentioned(document.read(section).mentions.filter(({ defines }) => defines)),
    function: () => functions.keys(),
    method: () => [...methods.keys()].filter((name) => !owner || functions.has(`${owner}.${name}`)),
    snippet: () =>
      [...snippets.keys()].sort((a, b) => Number(BUILTIN_SNIPPETS.has(a)) - Number(BUILTIN_SNIPPETS.has(b))),
    class: () => classes.keys(),
    field: () => classes.get(owner!)?.fields.map(({ name }) => name) ?? [],
    global: () => globals.keys(),
    counter: () =>
      document.sections
        .filter(({ text }) => text.includes('count'))
        .flatMap((other) => mentioned(document.read(other).mentions))
  }
  return Array.from(new Set(names[kind]()), (name) => ({ kind, name, owner }))
}
