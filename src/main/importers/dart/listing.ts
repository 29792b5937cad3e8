import type { Architecture, Note } from '../../model/compilation'
import { DamagedRecord, type DumpRecord } from '../importer'

/** A `;;` comment, or an instruction's text, at the offset of the code that follows. */
export interface ListingLine extends Note {
  isComment: boolean
}

/** The lines between `Code for … {` and `}`. */
export interface Listing {
  architecture: Architecture
  address: bigint
  code: Uint8Array
  lines: ListingLine[]
}

interface PrintedInstruction {
  /** The index of its line in the record. */
  index: number
  lowAddress: number
  /** The bytes, and the text after them. */
  rest: string
  hexDigits: number
  line: ListingLine
}

const INSTRUCTION = /^\s{0,16}0x([\da-f]{1,16})\s{1,8}([\da-f]{2,})/
const COMMENT = /^\s*;;/

/** Bytes that fill their column run into the mnemonic, which may well start with hex digits. */
const HEX_COLUMN_WIDTH = 23

/** The low 48 bits of an address are exact as a number, and enough to take differences. */
const ADDRESS_DIGITS = 12

/** Other lines, the program's own output for one, are passed over. Throws a `DamagedRecord` if bytes are missing. */
export function readListing(record: DumpRecord, texts: readonly string[]): Listing {
  const lines: ListingLine[] = []
  const printed: PrintedInstruction[] = []
  let firstAddress: string | undefined
  for (let index = 1; index < texts.length; index++) {
    const text = texts[index]
    const instruction = INSTRUCTION.exec(text)
    const comment = instruction ? null : COMMENT.exec(text)
    if (comment) lines.push({ offset: 0, text: text.slice(comment[0].length).trim(), isComment: true })
    if (!instruction) continue
    const line = { offset: 0, text: '', isComment: false }
    lines.push(line)
    const [start, address, { length: hexDigits }] = instruction
    firstAddress ??= address
    const lowAddress = Number(`0x${address.slice(-ADDRESS_DIGITS)}`)
    printed.push({ index, lowAddress, rest: text.slice(start.length - hexDigits), hexDigits, line })
  }
  if (printed.length === 0) throw new DamagedRecord('Skipped a function: it has no instructions with bytes.')

  const digits = printed.map((instruction, index) => {
    const hex = hexOf(instruction, printed[index + 1])
    if (hex === null) {
      const message = 'Skipped a function: these bytes are damaged, or do not reach the next address.'
      throw new DamagedRecord(message, record.origin.line + instruction.index)
    }
    instruction.line.text = instruction.rest.slice(hex.length).trim()
    return hex
  })
  let offset = 0
  let next = 0
  for (const line of lines) {
    line.offset = offset
    if (!line.isComment) offset += digits[next++].length / 2
  }
  return {
    architecture: architectureOf(printed, digits) ?? record.facts.architecture ?? 'x64',
    address: BigInt(`0x${firstAddress}`),
    code: new Uint8Array(Buffer.from(digits.join(''), 'hex')),
    lines
  }
}

function hexOf(
  { lowAddress, rest, hexDigits }: PrintedInstruction,
  next: PrintedInstruction | undefined
): string | null {
  const length = next ? 2 * (next.lowAddress - lowAddress) : hexDigits
  const isWhole = length >= HEX_COLUMN_WIDTH ? hexDigits >= length : hexDigits === length && rest[length] <= ' '
  return isWhole && length > 0 && length % 2 === 0 ? rest.slice(0, length) : null
}

/** The file does not name its target, but the registers do. Null for a function too small to tell. */
function architectureOf(printed: readonly PrintedInstruction[], digits: readonly string[]): Architecture | null {
  const mentions = (pattern: RegExp): boolean => printed.some(({ line }) => pattern.test(line.text))
  if (mentions(/^\w+ [^ "]*\br(?:[a-d]x|[sd]i|[sb]p)\b/)) return 'x64'
  if (mentions(/^\w+ [^ "]*\be(?:[a-d]x|[sd]i|[sb]p)\b/)) return 'x86'
  const isFixedWidth = digits.every((hex) => hex.length === 8)
  if (isFixedWidth && digits.some((hex) => AARCH64_RETURN_OR_TRAP.test(hex))) return 'aarch64'
  // Dart's x86 syntax has no space after a comma; that of ARM and RISC-V has.
  return isFixedWidth || mentions(/^[\w.]+ \w+, /) ? 'unknown' : null
}

/** `ret`, `br`, `blr` and `brk`, printed as words. */
const AARCH64_RETURN_OR_TRAP = /^d(?:6[135]f0|42)/
