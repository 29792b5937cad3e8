import type { Random } from './random'

const PIECES = [
  ...'\n\r\t ,:;=.&*+-()[]{}"\\\0é形😀',
  ...'func snippet class global cold null NaN -> == i32 f32 ref u8 0 -1 1.5 1e999 0x80000000 99999999999999999999'.split(
    ' '
  ),
  ...'return icall expand switch count new __proto__ constructor nullCheck entry:'.split(' '),
  '; run: '
]

/** A few small edits, of characters, words and whole lines. */
export function mutateLir(random: Random, text: string) {
  for (let edits = random.between(1, 4); edits > 0; edits--) {
    const parts = text.split(random.pick([/(?=[^])/u, /\b/, /\b/, /^/m]))
    const at = random.below(parts.length)
    const inserted = random.pick([[], [random.pick(PIECES)], [random.pick(parts)], [random.pick(parts)]])
    parts.splice(at, random.chance(0.03) ? parts.length : random.below(2), ...inserted)
    text = parts.join('')
  }
  return text
}
