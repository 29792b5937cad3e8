import { NOWHERE } from '../../compiler/machine'
import { fillWithNops } from '../nops'
import type { Code, Label, Place, Target } from './encoding'
import { BYTES, DISPLACEMENT_SIZE, findTemplate, IMMEDIATE_SIZE, SIZE, templates } from './templates'

/** In the order of their encoding, in which the lowest bit negates. */
export const FLAG_TESTS = [
  'o',
  'no',
  'b',
  'ae',
  'e',
  'ne',
  'be',
  'a',
  's',
  'ns',
  'p',
  'np',
  'l',
  'ge',
  'le',
  'g'
] as const

export type FlagTest = (typeof FLAG_TESTS)[number]

export function negate(test: FlagTest): FlagTest {
  return FLAG_TESTS[FLAG_TESTS.indexOf(test) ^ 1]
}

/** Four bytes of the code to which linking adds the offset of the target. */
export interface Relocation {
  offset: number
  target: Target
}

/** From an offset to the bytes of padding there. */
export type Alignment = (offset: number) => number

/** A branch or an alignment: its size is known only when all offsets are. */
interface Elastic {
  position: number
  sizeBytes: number
  /** Null for an alignment. */
  to: Label | null
  test: FlagTest | null
  alignment: Alignment | null
}

const SHORT_BRANCH_BYTES = 2

/** Collects instructions, then gives each branch its shortest form. iced's block encoder would not tell the offsets. */
export class Assembler {
  private bytes = Buffer.allocUnsafe(1024)
  private length = 0
  private readonly elastics: Elastic[] = []
  /** Four-byte distances, each from `from` to `to`, written at `at`. */
  private readonly distances: { at: Label; from: Label; to: Label }[] = []
  private readonly targets: { at: Label; target: Target }[] = []
  /** For each number of elastics, their bytes. */
  private growth: number[] = []

  newLabel(): Label {
    return { position: -1, elastics: -1 }
  }

  bind(label: Label): Label {
    label.position = this.length
    label.elastics = this.elastics.length
    return label
  }

  here(): Label {
    return { position: this.length, elastics: this.elastics.length }
  }

  emit(code: Code, first: Place = NOWHERE, second: Place = NOWHERE, immediate = 0n): void {
    const memory = typeof first !== 'number' ? first : typeof second !== 'number' ? second : null
    const template = findTemplate(code, first, second, memory)
    const size = templates[template + SIZE]
    const start = this.reserve(size)
    for (let index = 0; index < size; index++) this.bytes[start + index] = templates[template + BYTES + index]
    const immediateBytes = templates[template + IMMEDIATE_SIZE]
    const immediateAt = this.length - immediateBytes
    if (immediateBytes === 8) this.bytes.writeBigInt64LE(immediate, immediateAt)
    else if (immediateBytes > 0) writeLowBytes(this.bytes, Number(immediate), immediateAt, immediateBytes)
    if (!memory) return

    const position = immediateAt - templates[template + DISPLACEMENT_SIZE]
    writeLowBytes(this.bytes, memory.displacement, position, immediateAt - position)
    if (memory.target) this.targets.push({ at: { position, elastics: this.elastics.length }, target: memory.target })
    if (memory.label)
      this.distances.push({ at: { position, elastics: this.elastics.length }, from: this.here(), to: memory.label })
  }

  /** With a null test, an unconditional one. */
  jump(test: FlagTest | null, to: Label): void {
    this.elastics.push({ position: this.length, sizeBytes: SHORT_BRANCH_BYTES, to, test, alignment: null })
  }

  align(alignment: Alignment): void {
    this.elastics.push({ position: this.length, sizeBytes: 0, to: null, test: null, alignment })
  }

  word(bits: bigint): void {
    const at = this.reserve(8)
    this.bytes.writeBigInt64LE(bits, at)
  }

  distance(from: Label, to: Label): void {
    this.distances.push({ at: this.here(), from, to })
    this.reserve(4)
  }

  finish(): { code: Buffer; relocations: Relocation[] } {
    while (this.relax());
    const code = Buffer.alloc(this.offsetOf(this.here()))
    let copied = 0
    this.elastics.forEach((elastic, index) => {
      this.bytes.copy(code, copied + this.growth[index], copied, elastic.position)
      copied = elastic.position
      this.writeElastic(code, elastic, copied + this.growth[index])
    })
    this.bytes.copy(code, copied + this.growth[this.elastics.length], copied, this.length)
    for (const { at, from, to } of this.distances)
      code.writeInt32LE(this.offsetOf(to) - this.offsetOf(from), this.offsetOf(at))
    return { code, relocations: this.targets.map(({ at, target }) => ({ offset: this.offsetOf(at), target })) }
  }

  /** Only after `finish`. */
  offsetOf(label: Label): number {
    return label.position + this.growth[label.elastics]
  }

  private reserve(sizeBytes: number): number {
    if (this.length + sizeBytes > this.bytes.length) this.bytes = Buffer.concat([this.bytes], 4 * this.bytes.length)
    return (this.length += sizeBytes) - sizeBytes
  }

  /** Widens the short branches that do not reach, and tells whether there were any. None shrinks, so this ends. */
  private relax(): boolean {
    let grown = 0
    this.growth = [0]
    for (const elastic of this.elastics) {
      if (elastic.alignment) elastic.sizeBytes = elastic.alignment(elastic.position + grown)
      this.growth.push((grown += elastic.sizeBytes))
    }
    let widened = false
    this.elastics.forEach((elastic, index) => {
      if (!elastic.to || elastic.sizeBytes !== SHORT_BRANCH_BYTES) return
      const distance = this.offsetOf(elastic.to) - (elastic.position + this.growth[index + 1])
      if (distance >= -128 && distance <= 127) return
      elastic.sizeBytes = elastic.test ? 6 : 5
      widened = true
    })
    return widened
  }

  private writeElastic(code: Buffer, { sizeBytes, to, test }: Elastic, start: number): void {
    const end = start + sizeBytes
    if (!to) return fillWithNops(code, start, end)
    const isShort = sizeBytes === SHORT_BRANCH_BYTES
    if (!test) code[start] = isShort ? 0xeb : 0xe9
    else if (isShort) code[start] = 0x70 + FLAG_TESTS.indexOf(test)
    else code.writeUInt16BE(0x0f80 + FLAG_TESTS.indexOf(test), start)
    const distanceBytes = isShort ? 1 : 4
    writeLowBytes(code, this.offsetOf(to) - end, end - distanceBytes, distanceBytes)
  }
}

/** Unlike `writeIntLE`, it takes a value signed or unsigned. */
function writeLowBytes(bytes: Buffer, value: number, at: number, count: number): void {
  for (let index = 0; index < count; index++) bytes[at + index] = value >> (8 * index)
}
