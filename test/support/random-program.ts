import { ELEMENTS } from '../../src/main/lir/arithmetic'
import type { Element } from '../../src/main/lir/ir'
import { Random } from './random'
import { Body, type Shape } from './random-program/body'
import {
  ARRAY_LENGTH,
  FLOATS,
  INTEGERS,
  literal,
  SCALARS,
  sortOf,
  type Callee,
  type Scalar,
  type Sort,
  type World
} from './random-program/world'

/** What generated bodies cannot be: recursive, or a loop whose header is the entry. */
const BY_HAND = `func descend(n: i32, x: f64, a: i64) -> i64 {
entry:
  n = and n, 7
  branch eq n, 0, bottom, deeper
bottom:
  return a
deeper:
  m = sub n, 1
  y = mul x, 1.5
  b = call bounce(a, m, y)
  c = f2i x
  c = xor c, b
  c = add c, a
  return c
}

func bounce(a: i64, n: i32, x: f64) -> i64 {
entry:
  a = mul a, 3
  r = call descend(n, x, a)
  return r
}

func spin(n: i64, x: f32) -> f32 {
entry:
  x = add x, 0.25
  n = shr n, 9
  branch ne n, 0, entry, done
done:
  return x
}`

const BY_HAND_CALLEES: Callee[] = [
  { op: 'call', name: 'descend', parameters: ['i32', 'f64', 'i64'], result: 'i64', cost: 100 },
  { op: 'call', name: 'spin', parameters: ['i64', 'f32'], result: 'f32', cost: 30 }
]

const REPLACEMENTS = [
  `snippet instanceOf(o: ref, class: i64, depth: i64) -> i32 {
entry:
  branch eq o, null, no, start
start:
  k = classof o
  jump walk
walk:
  count Walk.step
  branch eq k, class, yes, up
up:
  k = load i64 [k]
  branch eq k, 0, no, walk
yes:
  return 1
no:
  return 0
}`,
  `snippet nullCheck(o: ref) {
entry:
  branch ne o, null, ok, fail
fail: cold
  count Own.failed
  trap "own null check"
ok:
  o = move null
  return
}`
]

/**
 * A valid program whose `; run:` lines all end, within some hundred thousand ops. No result depends on an address or
 * on the bits of a NaN. About one program in five takes risks, and may trap.
 */
export function randomProgram(seed: number) {
  const random = new Random(seed)
  const classes = random.list(2, 6, (index) => ({ name: `C${index}`, field: random.pick(ELEMENTS) }))
  const world: World = {
    random,
    classes,
    callees: [...BY_HAND_CALLEES],
    risk: random.chance(0.2) ? random.pick([0.05, 0.3]) : 0
  }
  const parts = [
    ...classes.map(({ name, field }, index) =>
      index === 0
        ? `class C0 { ${ELEMENTS.map((element) => `${element}: ${element}`).join(', ')}, ownC0: ${field} }`
        : `class ${name} : C${random.below(index)} { own${name}: ${field} }`
    ),
    'global bytes: u8[256]\nglobal slots: ref[32]',
    BY_HAND,
    ...REPLACEMENTS.filter(() => random.chance(0.15))
  ]

  const anySort = (): Sort =>
    random.chance(0.75) ? random.pick(SCALARS) : random.chance(0.5) ? 'object' : `${random.pick(ELEMENTS)}[]`
  const anySignature = () => ({
    parameters: random.chance(0.25) ? random.list(10, 26, anySort) : random.list(0, 4, anySort),
    result: random.chance(0.15) ? null : anySort()
  })
  const small = (): Shape => ({
    registers: random.list(0, 5, anySort),
    blocks: random.between(1, 3),
    statements: 4,
    fuel: random.pick([0, 0, 2]),
    budget: 600,
    scalarsOnly: random.chance(0.2)
  })
  const large = (): Shape => ({
    registers: random.chance(0.4)
      ? [
          ...random.list(16, 36, () => random.pick(INTEGERS)),
          ...random.list(16, 36, () => random.pick(FLOATS)),
          'object'
        ]
      : [...random.list(2, 14, anySort), 'object'],
    blocks: random.between(2, 12),
    statements: 8,
    fuel: random.between(0, 12),
    budget: 5000,
    scalarsOnly: random.chance(0.1)
  })
  const define = (op: Callee['op'], name: string, signature: Pick<Callee, 'parameters' | 'result'>, shape: Shape) => {
    const { text, cost } = new Body(world, shape).write(op === 'expand' ? 'snippet' : 'func', name, signature)
    parts.push(text)
    return cost
  }

  let methods = 0
  random.list(2, 6, (index) => {
    const op = random.pick(['call', 'vcall', 'expand'] as const)
    const signature = anySignature()
    if (op !== 'vcall') {
      const name = `${op === 'call' ? 'f' : 's'}${index}`
      return world.callees.push({ op, name, ...signature, cost: define(op, name, signature, small()) })
    }
    // `m0` is also called through its slot in the method table, so only later methods may be missing from the root.
    const name = `m${methods++}`
    const lacksRoot = name !== 'm0' && world.risk > 0 && random.chance(0.3)
    const owners = classes.filter((_, place) =>
      place === 0 ? !lacksRoot : (place === 1 && lacksRoot) || random.chance(0.5)
    )
    signature.parameters.unshift('object')
    const cost = Math.max(...owners.map((owner) => define(op, `${owner.name}.${name}`, signature, small())))
    return world.callees.push({ op, name, ...signature, cost })
  })

  random.list(1, 2, (index) => {
    const signature = {
      parameters: anySignature().parameters,
      result: random.chance(0.85) ? 'i64' : random.pick(SCALARS)
    } as const
    define('call', `main${index}`, signature, large())
    const runs = random.list(
      1,
      2,
      () => `; run: main${index}(${signature.parameters.map((sort) => argument(world, sort)).join(', ')})`
    )
    parts.push(runs.join('\n'))
  })
  return `; Random program ${seed}\n\n${parts.join('\n\n')}\n`
}

function argument(world: World, sort: Sort, depth = 0): string {
  const { random } = world
  const member = (element: Element) => {
    if (element === 'ref') return depth > 1 || random.chance(0.4) ? 'null' : argument(world, 'object', depth + 1)
    return sortOf(element) === element ? literal(random, element as Scalar) : String(random.between(-128, 255))
  }
  if (sort === 'object') {
    const fields = ELEMENTS.filter(() => random.chance(0.3)).map((element) => `${element}: ${member(element)}`)
    return `${random.pick(world.classes).name}{${fields.join(', ')}}`
  }
  if (!sort.endsWith('[]')) return literal(random, sort as Scalar)
  const element = sort.slice(0, -2) as Element
  if (random.chance(0.3)) return `${element}[${member(element)}; ${ARRAY_LENGTH + random.below(4)}]`
  return `${element}[${random.list(ARRAY_LENGTH, ARRAY_LENGTH + 3, () => member(element)).join(', ')}]`
}
