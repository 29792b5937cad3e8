import { ELEMENTS } from '../../../src/main/lir/arithmetic'
import type { Element } from '../../../src/main/lir/ir'
import { ELEMENT_BYTES } from '../../../src/main/lir/layout'
import type { Body } from './body'
import { ARRAY_LENGTH, FLOATS, INTEGERS, SCALARS, sortOf, type Scalar } from './world'

const other = { i32: 'i64', i64: 'i32', f32: 'f64', f64: 'f32' } as const
const sameSize = { i32: 'f32', i64: 'f64', f32: 'i32', f64: 'i64' } as const

function integerArithmetic(body: Body) {
  const { random } = body
  const type = random.pick(INTEGERS)
  const op = random.pick(['add', 'add', 'sub', 'sub', 'mul', 'mulhi', 'umulhi', 'and', 'or', 'xor', 'xor'])
  body.set(type, `${op} ${body.value(type)}, ${body.value(type)}`)
}

function shift(body: Body) {
  const { random } = body
  const type = random.pick(INTEGERS)
  body.set(type, `${random.pick(['shl', 'sar', 'shr'])} ${body.value(type)}, ${body.value(random.pick(INTEGERS))}`)
}

function division(body: Body) {
  const { random } = body
  const type = random.pick(INTEGERS)
  let divisor = body.value(type)
  const isSafeLiteral = /^-?[1-9]/.test(divisor)
  if (!isSafeLiteral && !body.dares())
    divisor = body.temporary(type, `select eq ${divisor}, 0, ${random.pick([-1, 3])}, ${divisor}`)
  body.set(type, `${random.pick(['div', 'rem', 'udiv', 'urem'])} ${body.value(type)}, ${divisor}`)
}

/** Several divisions of one register by one literal or its negation, which may share a quotient until it is written. */
function relatedDivisions(body: Body) {
  const { random } = body
  const type = random.pick(INTEGERS)
  const dividend = body.register(type)
  const divisor = random.pick([2, 3, 7, 10, 16, 641, 2 ** 31 - 1, random.between(2, 100_000)])
  random.list(2, 4, () => {
    const op = `${random.pick(['div', 'rem', 'div', 'rem', 'udiv', 'urem'])} ${dividend}, ${random.chance(0.2) ? -divisor : divisor}`
    if (random.chance(0.15)) body.emit(`${dividend} = ${op}`)
    else body.set(type, op)
  })
}

function unary(body: Body) {
  const { random } = body
  const type = random.pick(SCALARS)
  const ops = type[0] === 'i' ? ['move', 'move', 'neg', 'not', 'popcnt', 'clz', 'ctz'] : ['move', 'neg', 'abs', 'sqrt']
  body.set(type, `${random.pick(ops)} ${body.value(type)}`)
}

function floatArithmetic(body: Body) {
  const type = body.random.pick(FLOATS)
  body.set(type, `${body.random.pick(['add', 'sub', 'mul', 'div'])} ${body.value(type)}, ${body.value(type)}`)
}

function conversion(body: Body) {
  const { random } = body
  const [integer, float] = [random.pick(INTEGERS), random.pick(FLOATS)]
  random.pick([
    () => body.set('i64', `${random.pick(['sext', 'zext'])} ${body.value('i32')}`),
    () => body.set('i32', `trunc ${body.value('i64')}`),
    () => body.set(float, `i2f ${body.value(integer)}`),
    () => body.set(integer, `f2i ${body.value(float)}`),
    () => body.set(float, `f2f ${body.value(other[float])}`),
    () => body.set(float, `bitcast ${body.value(sameSize[float])}`),
    () => body.set(sameSize[float], `bitcast ${body.withoutNaN(float)}`),
    () =>
      body.set('object', `bitcast ${body.temporary(random.pick(['i64', 'f64']), `bitcast ${body.value('object')}`)}`)
  ])()
}

function comparison(body: Body) {
  if (body.random.chance(0.4)) return body.set('i32', `cmp ${body.condition()}`)
  const sort = body.random.pick([...SCALARS, 'object'] as const)
  body.set(sort, `select ${body.condition()}, ${body.value(sort)}, ${body.value(sort)}`)
}

/** Rotates registers, which makes cycles of moves where blocks meet. */
function rotation(body: Body) {
  const type = body.random.pick(SCALARS)
  const ring = body.random.list(2, 4, () => body.register(type))
  const saved = body.temporary(type, `move ${ring[0]}`)
  ring.forEach((name, index) => body.emit(`${name} = move ${ring[index + 1] ?? saved}`))
}

/** A `ref` that is read from memory may be null. */
function read(body: Body, element: Element, op: string) {
  if (element !== 'ref' || body.dares()) return body.set(sortOf(element), op)
  const loaded = body.temporary('object', op)
  body.set('object', `select eq ${loaded}, null, ${body.value('object')}, ${loaded}`)
}

function stored(body: Body, element: Element) {
  return element === 'ref' && body.random.chance(0.2) ? 'null' : body.value(sortOf(element))
}

function field(body: Body) {
  const { random } = body
  const element = random.pick(ELEMENTS)
  const object = body.dares() ? 'null' : body.value('object')
  if (random.chance(0.5)) read(body, element, `getfield ${object}, C0.${element}`)
  else body.emit(`putfield ${object}, C0.${element}, ${stored(body, element)}`)
}

function allocation(body: Body) {
  const { name, field } = body.random.pick(body.world.classes)
  const object = body.temporary('object', `new ${name}`)
  body.emit(`putfield ${object}, ${name}.own${name}, ${stored(body, field)}`)
  read(body, field, `getfield ${object}, ${name}.own${name}`)
  body.set('object', `move ${object}`)
}

function typeCheck(body: Body) {
  const { random } = body
  const { name } = random.pick(body.world.classes)
  const object = body.value('object')
  if (random.chance(0.3)) return body.set('i32', `cmp eq ${body.temporary('i64', `classof ${object}`)}, &${name}`)
  const tested = random.pick([
    () => object,
    () => object,
    () => body.temporary('object', `getfield ${object}, C0.ref`),
    () => body.value('u8[]'),
    () => 'null'
  ])()
  body.set('i32', `instanceof ${tested}, ${name}`)
}

function array(body: Body) {
  const { random } = body
  const element = random.pick(ELEMENTS)
  const sort = `${element}[]` as const
  const type = random.pick(INTEGERS)
  const small = (mask: number) =>
    random.chance(0.3) ? String(random.below(mask + 1)) : body.temporary(type, `and ${body.value(type)}, ${mask}`)
  if (random.chance(0.1)) {
    const length = body.dares()
      ? random.pick(['-1', '0', '0x80000000'])
      : body.temporary('i64', `add ${ARRAY_LENGTH}, ${random.below(9)}`)
    return body.set(sort, `newarray ${element}, ${length}`)
  }
  if (random.chance(0.1)) return body.set('i32', `length ${body.temporary(sort, `newarray ${element}, ${small(15)}`)}`)
  const target = body.value(sort)
  const index = body.dares() ? body.value(type) : small(ARRAY_LENGTH - 1)
  if (random.chance(0.5)) body.emit(`astore ${element} ${target}, ${index}, ${stored(body, element)}`)
  read(body, element, `aload ${element} ${target}, ${random.chance(0.5) ? index : small(ARRAY_LENGTH - 1)}`)
}

/** Numbers share `bytes`, at any alignment; references have `slots` to themselves, so no address is read as a number. */
function rawMemory(body: Body) {
  const { random } = body
  const element = random.pick(ELEMENTS)
  const [global, unit] = element === 'ref' ? ['&slots', 8] : ['&bytes', random.pick([1, ELEMENT_BYTES[element]])]
  const scale = element === 'ref' ? 8 : random.pick([1, 2, 4, 8])
  const type = random.pick(INTEGERS)
  const signedIndex = () => body.temporary(type, `sub ${body.temporary(type, `and ${body.value(type)}, 7`)}, 4`)
  const offset = 32 + unit * random.below(8)
  let address = random.pick([
    () => `[${global} + ${offset}]`,
    () => `[${global} + ${signedIndex()}*${scale} + ${offset}]`,
    () => `[${global} + ${random.between(-4, 3)}*${scale} + ${offset}]`,
    () => `[${body.temporary('i64', `add ${global}, 200`)} + ${signedIndex()}*${scale} - ${offset}]`,
    () => `[${body.temporary('i64', `sub ${global}, 0x100000000`)} + 0x100000020]`
  ])()
  if (random.chance(0.2)) address = `[${body.temporary(random.pick(['i64', 'object']), `lea ${address}`)}]`
  if (random.chance(0.6)) {
    body.emit(
      `store ${element} ${address}, ${element === 'f32' || element === 'f64' ? body.withoutNaN(element) : stored(body, element)}`
    )
  }
  if (random.chance(0.1)) body.emit('fence')
  read(body, element, `load ${element} ${address}`)
}

function addressArithmetic(body: Body) {
  const { random } = body
  if (random.chance(0.3)) return body.set('i32', `load i32 [${body.value('i64[]')} + 12]`)
  const index = `${body.value(random.pick(INTEGERS))}*${random.pick([1, 2, 4, 8])}`
  const displacement = random.pick([' + 1', ' - 128', ' + 2147483647', ' - 2147483648', ''])
  body.set('i64', `lea [${body.register('i64')} + ${index}${displacement}]`)
}

function counter(body: Body) {
  const { random } = body
  const type: Scalar = random.pick(INTEGERS)
  const amount = random.pick([
    () => '',
    () => `, ${random.pick([0, 2, 1000, 2 ** 32 + 1])}`,
    () => `, ${body.temporary(type, `and ${body.value(type)}, 255`)}`
  ])()
  body.emit(`count ${random.pick(['Path', 'Work'])}.${random.pick(['a', 'b', 'c'])}${amount}`)
}

export function call(body: Body) {
  const { random } = body
  const callee = random.pick(body.world.callees.filter(({ cost }) => cost <= body.budget))
  if (!callee) return
  body.budget -= callee.cost
  const { op, name, parameters, result } = callee
  const isIndirect = (op === 'call' || name === 'm0') && random.chance(0.3)
  // Through a pointer, nothing tells a literal its type.
  const values = parameters.map((sort) => (isIndirect && sort !== 'i64' ? body.register(sort) : body.value(sort)))
  let target = `${op} ${name}`
  if (isIndirect && op === 'call')
    target = `icall ${random.chance(0.5) ? `&${name}` : body.temporary('i64', `move &${name}`)}`
  else if (isIndirect)
    target = `icall ${body.temporary('i64', `load i64 [${body.temporary('i64', `classof ${values[0]}`)} - 8]`)}`
  const text = `${target}(${values.join(', ')})`
  if (result && random.chance(0.9)) body.set(result, text)
  else body.emit(text)
}

/** Straight-line ops that leave every register valid for its sort. Listing one twice makes it twice as likely. */
export const SCALAR_STATEMENTS = [
  ...Array<typeof shift>(4).fill(integerArithmetic),
  floatArithmetic,
  floatArithmetic,
  shift,
  division,
  relatedDivisions,
  unary,
  rotation,
  counter
]

export const STATEMENTS = [
  ...SCALAR_STATEMENTS,
  conversion,
  conversion,
  comparison,
  comparison,
  field,
  allocation,
  typeCheck,
  array,
  array,
  rawMemory,
  addressArithmetic,
  call,
  call,
  call
]
