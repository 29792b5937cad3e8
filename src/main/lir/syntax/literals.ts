import { decimalToF32, isFloat, typeOfElement } from '../arithmetic'
import type { Constant, Element, Type, Value } from '../ir'
import { ELEMENT_BYTES } from '../layout'
import { quote } from './faults'
import { isDigit, NAME_PART, tokenAt, type Scanner } from './scanner'

// A literal is read as an `i64` that may be out of range, an `f64` or a `ref`. `fitLiteral` then gives it its type.

const NAMED = new Map<string, Value>([
  ['null', 0n],
  ['NaN', NaN],
  ['nan', NaN],
  ['Infinity', Infinity],
  ['inf', Infinity]
])

export const LITERAL_NAMES = [...NAMED.keys()]

const NUMBER_LIKE = new RegExp(`[-+]?(?:0[xX][${NAME_PART}.]*|(?:[eE][-+]\\d|[${NAME_PART}.]){1,2000})`, 'uy')
const INTEGER = /^(?:\d+|0x[\da-f]+|0b[01]+)$/i
const FLOAT = /^(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i

/** Most literals are a few decimal digits before one of these, and are read without a regular expression. */
function endsNumber(next: string): boolean {
  return next === '\n' || next === ',' || next === ' ' || next === ']' || next === ')' || next === ''
}

const SMALL_INTEGERS = Array.from({ length: 1024 }, (_, value) => BigInt(value))

export function constant(type: Type, value: Value): Constant {
  return { kind: 'constant', type, value }
}

/** `null`, `NaN` and `Infinity`, which are literals wherever no register has taken the name. */
export function namedLiteral(name: string): Constant | null {
  const value = NAMED.get(name)
  return value === undefined ? null : constant(typeof value === 'bigint' ? 'ref' : 'f64', value)
}

export function atNumber(scanner: Scanner): boolean {
  return isDigit(scanner.next) || scanner.at('-') || scanner.at('+') || scanner.at('.')
}

export function readNumber(scanner: Scanner): Constant {
  const { text, position } = scanner
  let end = position
  let plain = 0
  for (; end < text.length && end < position + 9 && isDigit(text.charCodeAt(end)); end++)
    plain = plain * 10 + text.charCodeAt(end) - 48
  if (end > position && endsNumber(text.charAt(end))) {
    scanner.take(end)
    return constant('i64', plain < SMALL_INTEGERS.length ? SMALL_INTEGERS[plain] : BigInt(plain))
  }

  NUMBER_LIKE.lastIndex = position
  if (!NUMBER_LIKE.test(text)) scanner.expected('a number')
  scanner.take(NUMBER_LIKE.lastIndex)
  const written = text.slice(position, scanner.end)
  const negative = written[0] === '-'
  let digits = negative || written[0] === '+' ? written.slice(1) : written
  if (digits.includes('_')) digits = digits.replace(/(?<=[\da-f])_(?=[\da-f])/gi, '')
  if (INTEGER.test(digits)) return constant('i64', negative ? -BigInt(digits) : BigInt(digits))
  const magnitude = FLOAT.test(digits) ? Number(digits) : NAMED.get(digits)
  if (typeof magnitude !== 'number')
    scanner.fail(`${quote(written)} is not a number. Write one as 7, 0xff, 1.5 or 1e-3.`)
  if (magnitude === Infinity && !NAMED.has(digits)) scanner.fail(`${quote(written)} does not fit an f64.`)
  return constant('f64', negative ? -magnitude : magnitude)
}

export function readInteger(scanner: Scanner, what: string): bigint {
  if (!atNumber(scanner)) scanner.expected(what)
  const { value } = readNumber(scanner)
  return typeof value === 'bigint' ? value : scanner.fail(`Expected ${what}, which is an integer.`)
}

/** Whether a literal as read is of the right sort: an integer may stand for a float, but not the other way round. */
export function suits(literal: Constant, type: Type): boolean {
  return literal.type === 'i64' ? type !== 'ref' : literal.type === type || (literal.type === 'f64' && type === 'f32')
}

/** The integer as `element` holds it, or null if it fits neither signed nor unsigned. */
export function fitInteger(value: bigint, element: Element): bigint | null {
  if (value >= 0n && value < (ELEMENT_BYTES[element] < 4 ? 0x80n : 0x80000000n)) return value
  const bits = ELEMENT_BYTES[element] * 8
  const [signed, unsigned] = [BigInt.asIntN(bits, value), BigInt.asUintN(bits, value)]
  if (signed !== value && unsigned !== value) return null
  return element === 'u8' || element === 'u16' ? unsigned : signed
}

/** Converts a literal that `suits` the element, in place. `start` is where it was written. */
export function fitLiteral(literal: Constant, element: Element, scanner: Scanner, start: number): void {
  const { value } = literal
  let fitted: Value | null
  if (isFloat(element)) {
    const exact = value === 0n && scanner.text[start] === '-' ? -0 : Number(value)
    fitted = element === 'f32' ? roundToF32(value, exact, scanner.text, start) : exact
    if (Math.abs(fitted) === Infinity && fitted !== value) fitted = null
  } else fitted = fitInteger(value as bigint, element)
  if (fitted === null) {
    const written = tokenAt(scanner.text, start)
    scanner.faults.add(written, `${quote(written.name)} does not fit ${withArticle(element)}.`)
  }
  literal.type = typeOfElement(element)
  literal.value = fitted ?? value
}

/** Rounding the literal's `double` again could miss by one bit, so this goes back to what was written at `start`. */
function roundToF32(value: Value, double: number, text: string, start: number): number {
  if (double === 0 || !Number.isFinite(double)) return double
  NUMBER_LIKE.lastIndex = start
  const written = typeof value === 'bigint' ? String(value) : NUMBER_LIKE.exec(text)![0]
  return Math.sign(double) * decimalToF32(written.replace(/^[-+]|_/g, ''))
}

export function withArticle(element: string): string {
  return `${/^[if]/.test(element) ? 'an' : 'a'} ${element}`
}
