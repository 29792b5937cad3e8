import type { Compilation, CompilationDetail, EdgeCounter, Heat, Span, Weight } from '../model/compilation'
import type { CodeStatistics, Tally } from '../model/statistics'
import { isX86, MNEMONICS, walk, type ByteRange } from '../x64/decoder'
import { edgeCounterAt } from '../x64/patterns'

export type Measurable = Pick<CompilationDetail, 'architecture' | 'code' | 'spans' | 'blocks' | 'heat'>

export type Measurements = Pick<Compilation, 'statistics' | 'instructions' | 'mnemonics' | 'edgeCounters' | 'weight'>

export interface MeasureOptions {
  /** For dumps, whose counts are a disassembler's: `alignment` spans add to `instructions` and `mnemonics`. */
  countPadding?: boolean
}

/** Estimated code is cold if it runs in fewer invocations than this share. */
const COLD_FREQUENCY = 1e-4

/** The figures of a compilation, from one walk over its bytes. */
export function measure(detail: Measurable, { countPadding = false }: MeasureOptions = {}): Measurements {
  const { architecture, code, spans, heat } = detail
  const statistics = tallySpans(spans, code.length)
  if (!isX86(architecture) || code.length === 0) {
    return { statistics, instructions: null, mnemonics: [], edgeCounters: [], weight: null }
  }

  const mnemonics: Tally[] = []
  const edgeCounters: EdgeCounter[] = []
  const weight: Weight | null = heat?.categories.includes('all')
    ? { basis: heat.basis, instructions: 0, loopSpills: 0, coldBytes: 0 }
    : null
  const spanAt = cursorOver(spans)
  const heatAt = cursorOver(heat?.ranges ?? [])
  const loopAt = cursorOver(weight ? loopsOf(detail) : [])
  let instructions = 0

  const visit = (offset: number, length: number, mnemonic: number): void => {
    const counter = architecture === 'x64' ? edgeCounterAt(code, offset) : null
    if (counter) edgeCounters.push(counter)
    const kind = spanAt(offset)?.kind
    if (kind === 'instrument' || (kind === 'alignment' && !countPadding)) return
    instructions++
    if (counts[mnemonic]++ === 0) seen.push(mnemonic)
    bytes[mnemonic] += length
    const times = kind === 'alignment' ? undefined : heatAt(offset)?.times
    if (!weight || times === undefined) return
    weight.instructions += times
    if (kind === 'spill' && loopAt(offset)) weight.loopSpills += times
    if (isCold(weight.basis, times)) weight.coldBytes += length
  }
  for (const range of instructionRanges(detail)) walk(code, architecture, range, visit)

  for (const mnemonic of seen.splice(0)) {
    mnemonics.push({ name: MNEMONICS[mnemonic], bytes: bytes[mnemonic], count: counts[mnemonic] })
    bytes[mnemonic] = counts[mnemonic] = 0
  }
  mnemonics.sort((a, b) => b.count - a.count || compareNames(a, b))
  return { statistics, instructions, mnemonics, edgeCounters, weight }
}

// Scratch tallies by mnemonic number, all zero between calls: most compilations are far smaller than these tables.
const counts = new Uint32Array(MNEMONICS.length)
const bytes = new Uint32Array(MNEMONICS.length)
const seen: number[] = []

/** Whether code that runs so often never, or all but never, runs. */
export function isCold(basis: Heat['basis'], times: number): boolean {
  return basis === 'measured' ? times === 0 : times < COLD_FREQUENCY
}

/** The stretches of the code that hold instructions: all but the `data` spans. */
export function instructionRanges({ code, spans }: Pick<Measurable, 'code' | 'spans'>): ByteRange[] {
  const ranges: ByteRange[] = []
  let start = 0
  for (const span of spans) {
    if (span.kind !== 'data' || span.start === span.end) continue
    if (span.start > start) ranges.push({ start, end: span.start })
    start = span.end
  }
  if (start < code.length) ranges.push({ start, end: code.length })
  return ranges
}

/** Finds the range that holds an offset. The ranges are sorted and disjoint, and the offsets must not go back. */
export function cursorOver<T extends ByteRange>(ranges: readonly T[]): (offset: number) => T | undefined {
  let index = 0
  return (offset) => {
    while (index < ranges.length && ranges[index].end <= offset) index++
    return index < ranges.length && ranges[index].start <= offset ? ranges[index] : undefined
  }
}

/** Where the bytes are missing or damaged, the spans still give the size. */
function tallySpans(spans: readonly Span[], codeBytes: number): CodeStatistics {
  const entries = new Map<string, Tally>()
  let instructionBytes = 0
  let alignmentBytes = 0
  for (const { start, end, kind, tag, resumes } of spans) {
    if (kind === 'alignment') {
      alignmentBytes += end - start
      continue
    }
    let entry = entries.get(tag)
    if (!entry) entries.set(tag, (entry = { name: tag, bytes: 0, count: 0 }))
    entry.bytes += end - start
    if (!resumes) entry.count++
    instructionBytes += end - start
  }
  const totalBytes = Math.max(codeBytes, spans.at(-1)?.end ?? 0)
  return {
    totalBytes,
    instructionBytes,
    unaccountedBytes: totalBytes - instructionBytes - alignmentBytes,
    alignmentBytes,
    headerBytes: 0,
    entries: [...entries.values()].sort(largestFirst)
  }
}

/** The order of a statistics table. */
export function largestFirst(a: Tally, b: Tally): number {
  return b.bytes - a.bytes || compareNames(a, b)
}

function compareNames(a: Tally, b: Tally): number {
  return a.name < b.name ? -1 : Number(a.name > b.name)
}

function loopsOf({ blocks }: Measurable): ByteRange[] {
  return blocks.filter((block) => block.loopDepth > 0).sort((a, b) => a.start - b.start)
}
