import { isFloat } from '../lir/arithmetic'
import type { Type } from '../lir/ir'

/**
 * Where a value is. 0 to 15 are the general registers by their encoding, 16 to 31 the SSE registers, and from 32 on
 * spill slots. From -2 down are the arguments that the caller put on the stack.
 */
export type Location = number

export const NOWHERE: Location = -1

export const [RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15] = Array(16).keys()
export const XMM0: Location = 16
export const FIRST_SLOT: Location = 32

/** Never allocated, so any op's code may use them; nothing lives in them from one op to the next. */
export const SCRATCH: Location = R11
export const FLOAT_SCRATCH: Location = XMM0 + 15

/** The tagged address of the data segment. */
export const POOL: Location = R15

export const CALLEE_SAVED: readonly Location[] = [RBX, RBP, R12, R13, R14]

/** In order of preference: those that need no saving first, and of them those that need no prefix byte. */
export const GENERAL_REGISTERS: readonly Location[] = [RAX, RCX, RDX, RSI, RDI, R8, R9, R10, ...CALLEE_SAVED]
export const FLOAT_REGISTERS: readonly Location[] = Array.from({ length: 15 }, (_, index) => XMM0 + index)

export const CALLER_SAVED: readonly Location[] = [...GENERAL_REGISTERS, ...FLOAT_REGISTERS].filter(
  (register) => !CALLEE_SAVED.includes(register)
)

const GENERAL_ARGUMENTS: readonly Location[] = [RDI, RSI, RDX, RCX, R8, R9]
const FLOAT_ARGUMENT_COUNT = 8
const GENERAL_NAMES = 'rax rcx rdx rbx rsp rbp rsi rdi r8 r9 r10 r11 r12 r13 r14 r15'.split(' ')

export function isRegister(location: Location): boolean {
  return location >= 0 && location < FIRST_SLOT
}

export function resultRegister(type: Type): Location {
  return isFloat(type) ? XMM0 : RAX
}

/** Where System V passes each argument. */
export function argumentLocations(values: readonly { type: Type }[]): Location[] {
  let general = 0
  let floats = 0
  let stacked = 0
  return values.map(({ type }) => {
    if (isFloat(type)) return floats < FLOAT_ARGUMENT_COUNT ? XMM0 + floats++ : -2 - stacked++
    return general < GENERAL_ARGUMENTS.length ? GENERAL_ARGUMENTS[general++] : -2 - stacked++
  })
}

/** How far above `rsp` a stack argument lies when the call is made. */
export function outgoingOffset(argument: Location): number {
  return 8 * (-2 - argument)
}

/** From `rsp` up: outgoing arguments, spill slots, padding, saved registers, the return address. */
export interface Frame {
  saved: readonly Location[]
  outgoingBytes: number
  /** What the prologue takes from `rsp` after its pushes. */
  sizeBytes: number
  isLeaf: boolean
}

/** How far above `rsp` a spill slot or an incoming argument lies. */
export function stackOffset(frame: Frame, location: Location): number {
  if (location >= FIRST_SLOT) return frame.outgoingBytes + 8 * (location - FIRST_SLOT)
  return frame.sizeBytes + 8 * frame.saved.length + 8 + outgoingOffset(location)
}

export function locationName(frame: Frame, location: Location): string {
  if (!isRegister(location)) return `[rsp+${stackOffset(frame, location)}]`
  return location < XMM0 ? GENERAL_NAMES[location] : `xmm${location - XMM0}`
}
