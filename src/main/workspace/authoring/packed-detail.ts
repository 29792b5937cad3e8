// Copying a function's spans between threads as objects takes as long as compiling it. As columns it takes no time.

import type { CompilationDetail, Span, SpanKind } from '../../model/compilation'

/** A LIR function's detail on its way from the engine's thread, without its phases. */
export interface PackedDetail extends Omit<CompilationDetail, 'spans' | 'phases'> {
  /** A row of `COLUMNS` numbers for each span, with -1 for null, and a place in `names` for a name. */
  numbers: Int32Array
  names: string[]
  /** A line for each span. */
  texts: string
}

const COLUMNS = 8

export function packDetail(detail: CompilationDetail): PackedDetail {
  const { architecture, code, address, spans, blocks, notes, heat, patched } = detail
  const names = new Map<string, number>()
  const placeOf = (name: string): number => names.get(name) ?? names.set(name, names.size).size - 1
  const numbers = new Int32Array(COLUMNS * spans.length)
  let at = 0
  for (const { start, end, kind, tag, resumes, opId, line, block } of spans) {
    numbers[at++] = start
    numbers[at++] = end
    numbers[at++] = placeOf(kind)
    numbers[at++] = placeOf(tag)
    numbers[at++] = resumes ? 1 : 0
    numbers[at++] = opId ?? -1
    numbers[at++] = line ?? -1
    numbers[at++] = block === null ? -1 : placeOf(block)
  }
  const texts = spans.map(({ text }) => text).join('\n')
  return { architecture, code, address, blocks, notes, heat, patched, numbers, names: [...names.keys()], texts }
}

export function unpackDetail(packed: PackedDetail): CompilationDetail {
  const { architecture, code, address, blocks, notes, heat, patched, numbers, names, texts } = packed
  const spans = texts.split('\n', numbers.length / COLUMNS).map((text, index): Span => {
    const at = COLUMNS * index
    return {
      start: numbers[at],
      end: numbers[at + 1],
      kind: names[numbers[at + 2]] as SpanKind,
      tag: names[numbers[at + 3]],
      resumes: numbers[at + 4] === 1,
      text,
      opId: numbers[at + 5] < 0 ? null : numbers[at + 5],
      line: numbers[at + 6] < 0 ? null : numbers[at + 6],
      block: numbers[at + 7] < 0 ? null : names[numbers[at + 7]]
    }
  })
  return { architecture, code, address, spans, blocks, notes, phases: [], heat, patched }
}
