import type { Block, Func, Op } from './ir'

/**
 * What the interpreter tells the instruments. `root` is the function being run, also inside the snippets that it
 * expands. Of built-in snippets, only `count` is reported.
 */
export interface Observer {
  enter(root: Func): void
  /** Control leaves `from` for its terminator's `targets[target]`. */
  edge(root: Func, from: Block, target: number): void
  count(root: Func, op: Op, amount: bigint): void
  /** After the null check. `target` is the function called, or null if the class lacks the method. */
  virtualCall(root: Func, op: Op, receiverClass: string, target: string | null): void
  /** Before the `instanceOf` snippet. `passes` follows the class hierarchy; the class is null for `null`. */
  typeCheck(root: Func, op: Op, receiverClass: string | null, passes: boolean): void
}
