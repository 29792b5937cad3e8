import { CONDITIONS } from '../../../src/main/lir/conditions'
import type { Random } from '../random'
import { call, SCALAR_STATEMENTS, STATEMENTS } from './statements'
import {
  ARRAY_LENGTH,
  INTEGERS,
  literal,
  SCALARS,
  typeOf,
  type Callee,
  type Scalar,
  type Sort,
  type World
} from './world'

export interface Shape {
  /** Besides the parameters. All are live to the end, where they go into the checksum. */
  registers: Sort[]
  blocks: number
  /** Of each block, at most. */
  statements: number
  /** How many back edges a run may take. */
  fuel: number
  /** The cost of the calls in one pass through the blocks, at most. */
  budget: number
  scalarsOnly: boolean
}

/** Writes one function or snippet. Edges go anywhere, but each one that goes back burns fuel, so it ends. */
export class Body {
  readonly random: Random
  budget: number
  private readonly pool = new Map<Sort, string[]>()
  private lines: string[] = []
  private names = 0

  constructor(
    readonly world: World,
    private readonly shape: Shape
  ) {
    this.random = world.random
    this.budget = shape.budget
  }

  emit(op: string) {
    this.lines.push(`  ${op}`)
  }

  dares() {
    return this.random.chance(this.world.risk)
  }

  temporary(sort: Sort, op: string) {
    const name = `t${this.names++}`
    this.emit(`${name}: ${typeOf(sort)} = ${op}`)
    return name
  }

  private fresh(sort: Sort) {
    if (sort === 'object') return `new ${this.random.pick(this.world.classes).name}`
    if (sort.endsWith('[]')) return `newarray ${sort.slice(0, -2)}, ${ARRAY_LENGTH}`
    return `move ${this.value(sort)}`
  }

  register(sort: Sort): string {
    const names = this.pool.get(sort)
    return names ? this.random.pick(names) : this.temporary(sort, this.fresh(sort))
  }

  value(sort: Sort): string {
    const isLiteral = typeOf(sort) !== 'ref' && (!this.pool.has(sort) || this.random.chance(0.2))
    return isLiteral ? literal(this.random, sort as Scalar) : this.register(sort)
  }

  /** The bits of a NaN may differ between executors, so none is ever looked at. */
  withoutNaN(type: Scalar, value = this.value(type)) {
    return this.temporary(type, `select eq ${value}, ${value}, ${value}, 1.5`)
  }

  set(sort: Sort, op: string) {
    const isPooled = this.pool.has(sort)
    const name = isPooled ? this.register(sort) : this.temporary(sort, op)
    if (isPooled) this.emit(`${name} = ${op}`)
    if (typeOf(sort) !== 'ref' && this.random.chance(isPooled ? 0.3 : 0.9)) this.fold(sort, name)
  }

  condition() {
    const { random } = this
    const sort = random.pick([...SCALARS, ...INTEGERS, ...(this.shape.scalarsOnly ? [] : (['object'] as const))])
    const [name] = random.pick(
      Object.entries(CONDITIONS).filter(([, { types }]) => types.includes(typeOf(sort) as Scalar))
    )
    return `${name} ${this.value(sort)}, ${sort === 'object' && random.chance(0.3) ? 'null' : this.value(sort)}`
  }

  private fold(sort: Sort, name: string): void {
    if (sort === 'object') return this.fold('i32', this.temporary('i32', `getfield ${name}, C0.i32`))
    if (sort.endsWith('[]')) return this.fold('i32', this.temporary('i32', `length ${name}`))
    if (sort === 'i32') return this.fold('i64', this.temporary('i64', `${this.random.pick(['sext', 'zext'])} ${name}`))
    if (sort !== 'i64') {
      const bits = sort === 'f32' ? 'i32' : 'i64'
      return this.fold(bits, this.temporary(bits, `bitcast ${this.withoutNaN(sort as Scalar, name)}`))
    }
    this.emit('sum = mul sum, 1000003')
    this.emit(`sum = add sum, ${name}`)
  }

  private add(sort: Sort, name: string) {
    this.pool.set(sort, [...(this.pool.get(sort) ?? []), name])
  }

  private block(label: string, write: () => void) {
    this.lines = [`${label}:${label !== 'entry' && this.random.chance(0.12) ? ' cold' : ''}`]
    write()
    return this.lines
  }

  private terminate(index: number) {
    const { random, shape } = this
    const label = (target: number) => (target >= shape.blocks ? 'exit' : `b${target}`)
    const ahead = () => label(index + (random.chance(0.6) ? 1 : random.between(1, 3)))
    if (shape.fuel > 0 && random.chance(0.35)) {
      this.emit('fuel = sub fuel, 1')
      return this.emit(`branch ge fuel, 0, ${label(random.between(0, index))}, ${ahead()}`)
    }
    if (this.dares()) return this.emit(`branch ${this.condition()}, ${ahead()}, fail`)
    if (random.chance(0.1)) return this.emit(`jump ${ahead()}`)
    if (random.chance(0.75)) return this.emit(`branch ${this.condition()}, ${ahead()}, ${ahead()}`)

    const type = random.pick(INTEGERS)
    const top = 2n ** (type === 'i32' ? 31n : 63n)
    const first = random.pick([0n, 0n, -3n, 100n, top - 8n, -top])
    const step = random.chance(0.6) ? 1n : random.pick([1000n, top / 8n + 1n])
    const spread = this.temporary(type, `mul ${this.temporary(type, `and ${this.value(type)}, 15`)}, ${step}`)
    const value = random.chance(0.1) ? this.register(type) : this.temporary(type, `add ${spread}, ${first}`)
    const keys = random.list(0, 14, (place) => BigInt.asIntN(type === 'i32' ? 32 : 64, first + BigInt(place) * step))
    const cases = random
      .shuffled(keys.filter(() => random.chance(0.85)))
      .map((key) => `, ${key}: ${label(index + random.between(1, 4))}`)
    this.emit(`switch ${value}, ${ahead()}${cases.join('')}`)
  }

  private leave(result: Sort | null, folded = [...this.pool.keys()]) {
    for (const sort of folded) for (const name of this.pool.get(sort) ?? []) this.fold(sort, name)
    if (result === 'i64') return this.emit('return sum')
    if (result === 'i32') return this.emit(`return ${this.temporary('i32', 'trunc sum')}`)
    this.emit('store i64 [&bytes + 40], sum')
    this.emit(result ? `return ${this.value(result)}` : 'return')
  }

  /** Tests of the parameters in a row, each of which may return before the function has called anything. */
  private earlyReturns(count: number, result: Sort | null) {
    return Array.from({ length: count }, (_, index) => [
      this.block(`test${index}`, () => {
        this.random.list(0, 1, () => this.random.pick(SCALAR_STATEMENTS)(this))
        const targets = this.random.shuffled([`early${index}`, index + 1 < count ? `test${index + 1}` : 'setUp'])
        this.emit(`branch ${this.condition()}, ${targets.join(', ')}`)
      }),
      this.block(`early${index}`, () => this.leave(result, [this.random.pick(SCALARS)]))
    ]).flat()
  }

  write(keyword: 'func' | 'snippet', name: string, { parameters, result }: Pick<Callee, 'parameters' | 'result'>) {
    const { random, shape } = this
    parameters.forEach((sort, index) => this.add(sort, `p${index}`))
    const tests = random.chance(0.3) ? random.between(1, 2) : 0
    const setUp = () => {
      this.emit(`fuel: i32 = move ${shape.fuel}`)
      shape.registers.forEach((sort, index) => {
        this.emit(
          `r${index}: ${typeOf(sort)} = ${random.chance(0.5) && typeOf(sort) !== 'ref' ? `add ${this.value(sort)}, ${this.value(sort)}` : this.fresh(sort)}`
        )
        this.add(sort, `r${index}`)
      })
      if (tests > 0) call(this)
      this.emit('jump b0')
    }
    // With the set-up among the shuffled blocks, the text reads registers before it defines them.
    const isShuffled = random.chance(0.3)
    const isApart = isShuffled || tests > 0
    const entry = this.block('entry', () => {
      this.emit('sum = move 17')
      if (isApart) this.emit(`jump ${tests > 0 ? 'test0' : 'setUp'}`)
      else setUp()
    })
    const blocks = isApart ? [...this.earlyReturns(tests, result), this.block('setUp', setUp)] : []
    for (let index = 0; index < shape.blocks; index++) {
      const write = () => {
        random.list(0, shape.statements, () => random.pick(shape.scalarsOnly ? SCALAR_STATEMENTS : STATEMENTS)(this))
        this.terminate(index)
      }
      blocks.push(this.block(`b${index}`, write))
    }
    blocks.push(this.block('exit', () => this.leave(result)))
    if (this.world.risk > 0) blocks.push(this.block('fail', () => this.emit('trap "gave up"')))

    const list = parameters.map((sort, index) => `p${index}: ${typeOf(sort)}`).join(', ')
    const lines = [...entry, ...(isShuffled ? random.shuffled(blocks) : blocks).flat()]
    const text = [`${keyword} ${name}(${list})${result ? ` -> ${typeOf(result)}` : ''} {`, ...lines, '}'].join('\n')
    return { text, cost: (shape.fuel + 1) * (lines.length + shape.budget - this.budget) }
  }
}
