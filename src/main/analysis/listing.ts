import type { CodeBlock, CompilationDetail, Span, SpanKind } from '../model/compilation'
import { decode, isX86, type ByteRange, type DecodedInstruction, type Syntax } from '../x64/decoder'
import { placeInstructions, type PlacedInstruction } from './placement'

/** A `label` and a `note` have no bytes; an `op` has those of the rows under it. */
export type RowKind = 'label' | 'op' | 'note' | 'instruction' | 'data'

export interface ListingRow extends ByteRange {
  kind: RowKind
  /** The label, the op as its producer prints it, a note on one line, or assembly. */
  text: string
  /** Of an instruction or data. */
  hex: string
  /** The kind of the span that the row is in. */
  owner: SpanKind | null
  opId: number | null
  line: number | null
  block: string | null
  /** Executions of an instruction, on the basis of the detail's heat. */
  times: number | null
  /** Where a jump or a branch goes, if that is in this code. */
  target: number | null
  patched: boolean
}

export interface ListingOptions {
  /** Whether the producer's comments get rows; by default they do. */
  notes?: boolean
}

/** A row before formatting. */
interface Slot extends ByteRange {
  kind: RowKind
  text?: string
  span?: Span
  block?: string | null
  times?: number | null
}

/** At one offset: ops without bytes that end the block before, labels, ops, notes, and then the bytes. */
const ORDER = { trailingOp: 0, label: 1, op: 2, note: 3, bytes: 4 }

/** The size of a jump table's entries and of an AArch64 instruction. */
const WORD_BYTES = 4

/** Machine code under its ops. Making one finds the rows; only those asked for are formatted. */
export class Listing {
  private readonly slots: Slot[]
  private readonly labels = new Map<number, string>()

  constructor(
    private readonly detail: CompilationDetail,
    { notes = true }: ListingOptions = {}
  ) {
    const instructions = placeInstructions(detail)
    const blockStarts = new Map(detail.blocks.map((block, index) => [block.name, { ...block, index }]))
    const opening = (span: Span): (CodeBlock & { index: number }) | undefined => {
      const block = blockStarts.get(span.block ?? '')
      return block?.start === span.start ? block : undefined
    }
    // Several blocks start at one offset if all but the last are empty. Each keeps its own ops under its label.
    const ranked: { slot: Slot; rank: number; block: number }[] = []
    const add = (slot: Slot, rank: number, block = detail.blocks.length): void =>
      void ranked.push({ slot, rank, block })

    for (const { name, start, end, index } of blockStarts.values()) {
      add({ kind: 'label', start, end: start, text: name, block: name }, ORDER.label, index)
      if (end > start || !this.labels.has(start)) this.labels.set(start, name)
    }
    for (const start of this.jumpTargets(instructions)) {
      if (this.labels.has(start)) continue
      const text = `.L${start.toString(16)}`
      this.labels.set(start, text)
      add({ kind: 'label', start, end: start, text }, ORDER.label)
    }
    for (const span of detail.spans) {
      const slot: Slot = { kind: 'op', start: span.start, end: span.end, text: span.text || span.tag, span }
      if (span.end > span.start) add(slot, ORDER.op)
      else if (opening(span)) add(slot, ORDER.op, opening(span)?.index)
      else add(slot, ORDER.trailingOp, -1)
    }
    for (const { offset, text } of notes ? detail.notes : []) {
      add({ kind: 'note', start: offset, end: offset, text: text.replace(/\s+/g, ' ') }, ORDER.note)
    }
    for (const { start, end, span, block, times } of instructions) {
      add({ kind: 'instruction', start, end, span, block, times }, ORDER.bytes)
    }
    for (const slot of dataSlots(detail)) add(slot, ORDER.bytes)

    ranked.sort((a, b) => a.slot.start - b.slot.start || a.block - b.block || a.rank - b.rank)
    this.slots = ranked.map(({ slot }) => slot)
  }

  /** Only x86 is; other code is listed as bytes. */
  get decoded(): boolean {
    return isX86(this.detail.architecture)
  }

  get length(): number {
    return this.slots.length
  }

  rows(from = 0, to = this.length, syntax: Syntax = 'intel'): ListingRow[] {
    const { code, patched = [] } = this.detail
    return this.slots.slice(from, to).map((slot) => {
      const { kind, start, end, span } = slot
      const bytes = kind === 'instruction' || kind === 'data' ? Buffer.from(code.subarray(start, end)) : null
      const decoded = kind === 'instruction' ? this.decode(slot, syntax) : undefined
      return {
        kind,
        start,
        end,
        text: slot.text ?? decoded?.text ?? (bytes ? formatData(bytes, syntax) : ''),
        hex: bytes?.toString('hex') ?? '',
        owner: span?.kind ?? null,
        opId: span?.opId ?? null,
        line: span?.line ?? null,
        block: slot.block ?? span?.block ?? null,
        times: slot.times ?? null,
        target: decoded && isJump(decoded) && this.labels.has(decoded.target) ? decoded.target : null,
        patched: bytes !== null && patched.some((range) => range.start < end && start < range.end)
      }
    })
  }

  /** The index of the row whose bytes hold the offset, or else of the last row before it. */
  rowAt(offset: number): number {
    const holder = this.slots.findLastIndex(({ start, end }) => start <= offset && offset < end)
    return holder >= 0 ? holder : this.slots.findLastIndex(({ start }) => start <= offset)
  }

  private decode(range: ByteRange, syntax: Syntax = 'intel'): DecodedInstruction | undefined {
    const { architecture, code, address } = this.detail
    if (!isX86(architecture)) return undefined
    const isCall = code[range.start] === 0xe8
    const labelAt = isCall ? undefined : (offset: number): string | undefined => this.labels.get(offset)
    return decode(code, architecture, { range, address, syntax, labelAt })[0]
  }

  /** Only those that start an instruction. */
  private jumpTargets(instructions: readonly PlacedInstruction[]): number[] {
    const targets = new Set<number>()
    for (const instruction of instructions) {
      const decoded = instruction.mnemonic.startsWith('j') ? this.decode(instruction) : undefined
      if (decoded && isJump(decoded)) targets.add(decoded.target)
    }
    return instructions.filter(({ start }) => targets.has(start)).map(({ start }) => start)
  }
}

function isJump(decoded: DecodedInstruction): decoded is DecodedInstruction & { target: number } {
  return decoded.target !== null && decoded.flow !== 'call'
}

/** Words of the data spans, or of all the code if it is not x86. */
function dataSlots({ architecture, code, spans }: CompilationDetail): Slot[] {
  const stretches: (ByteRange & { span?: Span })[] = isX86(architecture)
    ? spans.filter(({ kind }) => kind === 'data').map((span) => ({ start: span.start, end: span.end, span }))
    : [{ start: 0, end: code.length }]
  const slots: Slot[] = []
  for (const stretch of stretches) {
    const end = Math.min(stretch.end, code.length)
    for (let start = stretch.start; start < end; start += WORD_BYTES) {
      slots.push({ kind: 'data', start, end: Math.min(start + WORD_BYTES, end), span: stretch.span })
    }
  }
  return slots
}

function formatData(bytes: Buffer, syntax: Syntax): string {
  const [word, byte] = syntax === 'att' ? ['.long', '.byte'] : ['dd', 'db']
  if (bytes.length === WORD_BYTES) return `${word} 0x${bytes.readUInt32LE().toString(16)}`
  return `${byte} ${Array.from(bytes, (value) => `0x${value.toString(16)}`).join(', ')}`
}
