import { printSignature } from '../printer'
import { readRun } from '../syntax/calls'
import type { Header } from '../syntax/headers'
import { NAME_PART, Scanner, type Name } from '../syntax/scanner'
import { Document, type Section } from './document'
import type { OutlineItem, RunLens } from './types'

const LABEL = new RegExp(`^([ \\t]*)([${NAME_PART}]+)[ \\t]*:[ \\t]*(cold[ \\t]*)?(?:;|$)`, 'gmu')

/** The definitions, with their blocks or fields. The editor asks after every edit, so no body is verified for it. */
export function outline(text: string): OutlineItem[] {
  const document = new Document(text)
  return document.sections.flatMap((section) => (section.header ? [itemOf(document, section, section.header)] : []))
}

function itemOf(document: Document, section: Section, header: Header): OutlineItem {
  const item = (kind: OutlineItem['kind'], written: Name, detail: string): OutlineItem => {
    const range = document.rangeOf(section, written)
    return { name: written.name, kind, detail, range, endLine: range.line, children: [] }
  }
  const endLine = document.source.locate(section.start + section.text.length).line
  if (header.kind === 'global') return item('global', header, `${header.element}[${header.length}]`)
  if (header.kind === 'class') {
    const children = header.fields.map((field) => item('field', field, field.type ?? ''))
    const closed = document.source.locate(section.start + Math.max(header.end, section.text.indexOf('}'))).line
    return {
      ...item('class', header, header.parent ? `: ${header.parent.name}` : ''),
      endLine: Math.max(closed, children.at(-1)?.endLine ?? 0),
      children
    }
  }
  const labels = Array.from(section.text.matchAll(LABEL), ({ 1: indent, 2: name, 3: cold, index }) => {
    const start = index + indent.length
    return item('label', { name, start, end: start + name.length }, cold ? 'cold' : '')
  })
  const children = labels.map((label, index) => ({
    ...label,
    endLine: Math.max(label.endLine, (labels[index + 1]?.range.line ?? endLine) - 1)
  }))
  const kind = header.kind === 'snippet' ? 'snippet' : header.owner ? 'method' : 'function'
  return { ...item(kind, header, header.signature ? printSignature(header.signature) : ''), endLine, children }
}

/** In the order of the text. A `; run:` line with an error has none. */
export function runLenses(text: string): RunLens[] {
  const { sections, declarations } = new Document(text)
  const runs = sections.flatMap(({ isRun, text, line }): RunLens[] => {
    const call = isRun ? readRun(new Scanner(text), declarations)?.call : undefined
    return call ? [{ kind: 'run', line, func: call.func, call: call.text }] : []
  })
  const firstCalls = new Map(runs.toReversed().map(({ func, call }) => [func, call]))
  const functions = sections.flatMap(({ header, line }): RunLens[] => {
    if (header?.kind !== 'func') return []
    const call = firstCalls.get(header.name) ?? (header.signature?.parameters.length === 0 ? `${header.name}()` : null)
    return [{ kind: 'function', line, func: header.name, call }]
  })
  return [...functions, ...runs].sort((a, b) => a.line - b.line)
}
