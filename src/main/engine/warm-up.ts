import { setFlagsFromString } from 'node:v8'

/** From this length on, compiling a text takes long enough for V8 to optimise the compiler meanwhile. */
const LONG_TEXT_CHARACTERS = 500_000

/**
 * For a process that compiles one text and ends. It would spend as long optimising the compiler as running it: V8's
 * inlined `map` makes another kind of array than its plain one, which deoptimises each reader in turn, and deep inlining
 * makes every new attempt slow.
 */
export function tuneForOneBuild(text: string): void {
  if (text.length < LONG_TEXT_CHARACTERS) return
  setFlagsFromString('--no-turbo-inline-array-builtins')
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=200')
}
