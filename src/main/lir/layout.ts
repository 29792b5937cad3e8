import type { Element } from './ir'

// Where things lie in memory, in bytes. The compiler, both executors and users' own snippets rely on these figures.

export const WORD_BYTES = 8

/** Of an object or an array: the address of its class record. */
export const CLASS_OFFSET = 0

/** Of an array: its length, an `i32`. */
export const LENGTH_OFFSET = 12

/** Fields and elements start here. */
export const HEADER_BYTES = 16

export const FIELD_BYTES = 8

/** The heap's next free byte is always a multiple of this. */
const OBJECT_ALIGNMENT = 8

export const MAX_ARRAY_LENGTH = 2 ** 31 - 1

export const ELEMENT_BYTES: Readonly<Record<Element, number>> = {
  i8: 1,
  u8: 1,
  i16: 2,
  u16: 2,
  i32: 4,
  i64: 8,
  f32: 4,
  f64: 8,
  ref: 8
}

/**
 * A class record, all of `i64` words. The display grows upwards and the method table downwards, so no offset depends on
 * the size of either. Each element type has an array class, which has no parent, subclasses or methods.
 */
export const CLASS_RECORD = {
  /** The parent's record, or 0. */
  parent: 0,
  /** 0 for a class without a parent. */
  depth: 8,
  /** Classes are numbered in preorder, so a class and its subclasses are those with ids from `id` to `lastId`. */
  id: 16,
  lastId: 24,
  /**
   * `display[d]` is the record of the ancestor at depth `d`: the class itself at its own depth, and 0 beyond. Every
   * display is as long as the program's deepest class needs, so a display check needs no test of the depth.
   */
  display: 32,
  /** The first method's slot; each further one lies a word lower. A missing method's slot holds the trap routine. */
  methodTable: -8
} as const

/** The global by which allocation bumps a pointer, and the offsets of its two words. */
export const HEAP_GLOBAL = '$heap'
export const HEAP_NEXT_OFFSET = 0
export const HEAP_END_OFFSET = 8

/** Rounds up to a multiple of `alignment`. */
export function alignUp(bytes: number, alignment: number): number {
  return Math.ceil(bytes / alignment) * alignment
}

export function arrayBytes(element: Element, length: number): number {
  return alignUp(HEADER_BYTES + length * ELEMENT_BYTES[element], OBJECT_ALIGNMENT)
}
