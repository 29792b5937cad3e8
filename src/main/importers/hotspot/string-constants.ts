/** The VM prints a program's strings as they are, after `{oop(` in code and after `ldc` in bytecode. */
const BEFORE_CONSTANT = String.raw`(?:\{oop\(|ldc |ldc_w ).{0,300}`
const ENDS_IN_CONSTANT = new RegExp(`${BEFORE_CONSTANT}$`)
const REACH_BYTES = 310

/** For the end of a pattern that must not match within a string constant. */
export const OUTSIDE_CONSTANT = `(?<!${BEFORE_CONSTANT})`

/** Like `indexOf`, but it passes over string constants. */
export function findMarker(bytes: Buffer, marker: string, from: number): number {
  let at = bytes.indexOf(marker, from)
  while (at > 0 && bytes[at - 1] !== 0x0a) {
    if (!ENDS_IN_CONSTANT.test(bytes.toString('latin1', Math.max(at - REACH_BYTES, 0), at))) break
    at = bytes.indexOf(marker, at + marker.length)
  }
  return at
}
