import type { Compilation } from '../model/compilation'

/** Names one of a method's compilations well enough to find it, or its successor, after its file has changed. */
export type CompilationChoice = Pick<Compilation, 'compiler' | 'compileId' | 'osrBci'> & { index: number }

/** What the user picked in one view of a compilation. */
export type Selection =
  | { kind: 'line'; line: number }
  | { kind: 'op'; opId: number }
  | { kind: 'instruction'; offset: number }
  | { kind: 'site'; at: number }
  | { kind: 'block' | 'tag' | 'mnemonic'; name: string }
