import type { Element, Type, Value } from './ir'

export const TYPES: readonly Type[] = ['i32', 'i64', 'f32', 'f64', 'ref']
export const ELEMENTS: readonly Element[] = ['i8', 'u8', 'i16', 'u16', ...TYPES]

export function isFloat(type: Element): boolean {
  return type === 'f32' || type === 'f64'
}

/** The type of the register that an element loads into. */
export function typeOfElement(element: Element): Type {
  return element === 'i8' || element === 'u8' || element === 'i16' || element === 'u16' ? 'i32' : element
}

export function bitsOf(type: Type): 32 | 64 {
  return type === 'i32' || type === 'f32' ? 32 : 64
}

/** Wraps an integer, or rounds a float, into the range of `type`. */
export function wrap(value: Value, type: Type): Value {
  if (typeof value === 'bigint') return BigInt.asIntN(bitsOf(type), value)
  return type === 'f32' ? Math.fround(value) : value
}

export function unsigned(value: bigint, type: Type): bigint {
  return BigInt.asUintN(bitsOf(type), value)
}

export function shiftCount(count: bigint, type: Type): bigint {
  return count & (type === 'i32' ? 31n : 63n)
}

/** The place of the highest one bit, from 1; 0 for zero. */
export function bitLength(magnitude: bigint): number {
  return magnitude === 0n ? 0 : magnitude.toString(2).length
}

export function integerToFloat(value: bigint, type: Type): number {
  if (type === 'f64') return Number(value)
  // Going through a double would round twice, so the bits that a double drops are first folded into one that it keeps.
  const exact = -(2n ** 53n) <= value && value <= 2n ** 53n
  return Math.fround(Number(exact || (value & 0x7ffn) === 0n ? value : (value & ~0x7ffn) | 0x800n))
}

/** Every point halfway between two `f32`s is a multiple of 2^-150. */
const F32_HALF_STEP_BITS = 150

/**
 * The `f32` nearest to a decimal without a sign. Its nearest double may lie just halfway between two, as that of
 * 7.038531e-26 does, and then the digits decide.
 */
export function decimalToF32(decimal: string): number {
  const double = Number(decimal)
  const rounded = Math.fround(double)
  const other = 2 * double - rounded
  if (other === rounded || !Number.isFinite(other) || Math.fround(other) !== other) return rounded
  const [mantissa, exponent = '0'] = decimal.toLowerCase().split('e')
  const [whole, fraction = ''] = mantissa.split('.')
  const power = Number(exponent) - fraction.length
  const written = (BigInt(whole + fraction) << BigInt(F32_HALF_STEP_BITS)) * 10n ** BigInt(Math.max(power, 0))
  const halfway = BigInt(double * 2 ** F32_HALF_STEP_BITS) * 10n ** BigInt(Math.max(-power, 0))
  return written === halfway ? rounded : (written > halfway ? Math.max : Math.min)(rounded, other)
}

export function floatToInteger(value: number, type: Type): bigint {
  const limit = 2 ** (bitsOf(type) - 1)
  if (Number.isNaN(value)) return 0n
  return value >= limit ? BigInt(limit) - 1n : BigInt(Math.trunc(Math.max(value, -limit)))
}

const scratch = new DataView(new ArrayBuffer(8))

/** The same bits as another type of the same size. */
export function reinterpret(value: Value, from: Type, to: Type): Value {
  if (typeof value === 'bigint') scratch.setBigInt64(0, value, true)
  else if (from === 'f32') scratch.setFloat32(0, value, true)
  else scratch.setFloat64(0, value, true)
  if (to === 'f32') return scratch.getFloat32(0, true)
  return to === 'f64' ? scratch.getFloat64(0, true) : wrap(scratch.getBigInt64(0, true), to)
}
