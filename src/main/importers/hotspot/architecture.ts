import type { Architecture } from '../../model/compilation'
import type { CodeLayout } from './code-header'

/** `ret`, `nop`, `br x8` and `blr x8`: every AArch64 method has one of them. */
const AARCH64_WORDS = ['c0035fd6', '1f2003d5', '00011fd6', '00013fd6'].map((hex) => Buffer.from(hex, 'hex'))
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
  return AARCH64_WORDS.some((word) => {
    let at = bytes.indexOf(word)
    while (at > 0 && at % word.length !== 0) at = bytes.indexOf(word, at + 1)
    return at >= 0
  })
}
