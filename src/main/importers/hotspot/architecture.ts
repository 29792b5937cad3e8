import type { Architecture } from '../../model/compilation'
import type { CodeLayout } from './code-header'

/** `ret`, `nop`, `br x8` and `blr x8`: every AArch64 method has one of them. */
const AARCH64_WORDS = new Set([0xd65f03c0, 0xd503201f, 0xd61f0100, 0xd63f0100])
/** The stack bang, the two ways to build a frame, and padding. */
const X86_IDIOMS = ['898424', '48896c24', '55488bec', 'f4f4f4f4'].map((hex) => Buffer.from(hex, 'hex'))

const AARCH64_REGISTER = /# (?:this|parm\d+): +(?:c_rarg\d|v\d+:)|: +(?:stp|ldp)\s+x29, x30/
const X86_REGISTER = /# (?:this|parm\d+): +(?:[re](?:[abcd]x|si|di)|xmm\d)|[%[ ][re]sp\b/

/** A plain log never names its processor. Null if this method does not give it away either. */
export function detectArchitecture(text: string, code: Uint8Array | null, layout: CodeLayout): Architecture | null {
  const bytes = code && Buffer.from(code.buffer, code.byteOffset, code.length)
  if (bytes && hasAarch64Word(bytes)) return 'aarch64'
  const isX86 = X86_IDIOMS.some((idiom) => bytes?.includes(idiom)) || X86_REGISTER.test(text)
  if (isX86) return layout.addressDigits > 8 ? 'x64' : 'x86'
  return AARCH64_REGISTER.test(text) ? 'aarch64' : null
}

function hasAarch64Word(bytes: Buffer): boolean {
  for (let offset = 0; offset + 4 <= bytes.length; offset += 4) {
    if (AARCH64_WORDS.has(bytes.readUInt32LE(offset))) return true
  }
  return false
}
