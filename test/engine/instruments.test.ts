import { describe, expect, test } from 'vitest'
import { ALL_INSTRUMENTS, assemble, call, countersOf, edgesOf, example, instructionsOf } from '../support/assemble'

const ZOO = `class A { }
class B : A { }
class C : A { }
class D { }
func A.id(this: ref) -> i64 {
entry:
  return 1
}
func C.id(this: ref) -> i64 {
entry:
  return 3
}
func D.id(this: ref) -> i64 {
entry:
  return 4
}
func visit(all: ref) -> i64 {
entry:
  sum = move 0
  i: i32 = length all
  jump next
next:
  i = sub i, 1
  branch lt i, 0, done, body
body:
  o = aload ref all, i
  is = instanceof o, A
  n = vcall id(o)
  sum = add sum, n
  switch n, next, 3: next
done:
  return sum
}`

/** Visited from the end: B, B, A, C, D. */
const VISIT = 'visit(ref[D{}, C{}, A{}, B{}, B{}])'

const CLAMP = `snippet clamp(x: i64) -> i64 {
entry:
  branch gt x, 9, high, ok
high:
  count Clamp.high, x
  return 9
ok:
  count Clamp.ok
  return x
}
func g(a: i64) -> i64 {
entry:
  a = expand clamp(a)
  return a
}
func f(a: i64) -> i64 {
entry:
  b = call g(a)
  a = expand clamp(a)
  a = expand clamp(b)
  return a
}`

describe('instruction counters', () => {
  test('count the three divisions of gcd, alone and beside every other instrument', async () => {
    const count = ['all', 'IDIV']
    const alone = await call(assemble(example('gcd'), { instruments: { count } }), 'gcd(1071, 462)')
    const together = await call(
      assemble(example('gcd'), { instruments: { ...ALL_INSTRUMENTS, count } }),
      'gcd(1071, 462)'
    )
    expect(countersOf(alone)['INSTRUCTION_COUNTER idiv.gcd']).toBe(3)
    expect(countersOf(together, 'INSTRUCTION')).toEqual(countersOf(alone))
  })

  test('an increment that stays zero becomes a nop', () => {
    const { code, spans } = assemble(example('gcd'), { instruments: { count: ['idiv'] } }).detail('gcd')
    const firstBytes = spans
      .filter(({ kind, text }) => kind === 'instrument' && !text.startsWith('load-cells'))
      .map(({ start }) => code[start])
    expect(firstBytes.filter((byte) => byte !== 0x66)).toEqual([0x49])
  })

  test('are kept when the run traps', async () => {
    const execution = await call(assemble(ZOO, { instruments: { count: ['all'] } }), 'visit(ref[null, A{}])')
    expect(execution.run.trap).toEqual({ kind: 'null-receiver', line: 28 })
    expect(countersOf(execution)['INSTRUCTION_COUNTER all.A.id']).toBe(2)
  })

  const SQUARES = `class A { }
class B { }
func A.id(this: ref) -> i64 {
entry:
  return 1
}
func giveUp(a: ref, i: i64) {
entry:
  i = mul i, i
  x = aload i64 a, i
  x = mul x, x
  x = mul x, x
  trap "gave up"
}
func send(o: ref, x: i64) -> i64 {
entry:
  x = mul x, x
  k = classof o
  x = mul x, x
  id = vcall id(o)
  x = mul x, id
  return x
}`

  test.each([
    ['giveUp(null, 0)', 'null-receiver', 1],
    ['giveUp(i64[1], 2)', 'index-out-of-bounds', 1],
    ['giveUp(i64[1], 0)', 'gave up', 3],
    ['send(null, 3)', 'null-receiver', 1],
    ['send(B{}, 3)', 'missing-method', 2]
  ])('%s counts what ran before its trap, and no more', async (text, kind, multiplications) => {
    const func = text.slice(0, text.indexOf('('))
    const assembly = assemble(SQUARES, { instruments: { count: ['all', 'imul'] } })
    const execution = await call(assembly, text)
    expect(execution.run.trap?.kind).toBe(kind)
    const counters = countersOf(execution)
    expect(counters[`INSTRUCTION_COUNTER imul.${func}`]).toBe(multiplications)

    // Recompiling counts with a build of its own, which has more code after each conditional jump.
    const { baseline } = await call(assemble(SQUARES), text, { pgo: true })
    const all = `INSTRUCTION_COUNTER all.${func}`
    expect(countersOf(baseline!)[all]).toBe(counters[all])
  })

  test('an unknown category and an impossible width are errors', () => {
    expect(() => assemble(ZOO, { instruments: { count: ['imull'] } })).toThrow('Did you mean "imul"')
    expect(() => assemble(ZOO, { instruments: { typeWidth: 1e9 } })).toThrow('from 0 to 64')
  })
})

describe('snippet counters', () => {
  test('there is one for each name, or for each name and root function', async () => {
    const count = async (counterContext: boolean) =>
      countersOf(await call(assemble(CLAMP, { instruments: { snippetCounters: true, counterContext } }), 'f(20)'))
    expect(await count(false)).toEqual({ 'Clamp.high': 40, 'Clamp.ok': 1 })
    expect(await count(true)).toEqual({
      'Clamp.high @ f': 20,
      'Clamp.ok @ f': 1,
      'Clamp.high @ g': 20,
      'Clamp.ok @ g': 0
    })
  })

  test('switched off, they emit no bytes', () => {
    const codeOf = (text: string) => assemble(text).detail('g').code
    expect(codeOf(CLAMP)).toEqual(codeOf(CLAMP.replace(/ *count .*\n/g, '')))
  })
})

test('code statistics give each snippet an inclusive total, and a cold block to its slow path', () => {
  const assembly = assemble(CLAMP.replace('high:', 'high: cold'))
  const { snippets, statistics } = assembly.contents.compilations[1]
  const bytesOn = (isCounted: (line: number) => boolean) =>
    instructionsOf(assembly, 'f').reduce((sum, { span, length }) => sum + (isCounted(span.line!) ? length : 0), 0)
  expect(snippets).toEqual([{ name: 'clamp', count: 2, bytes: bytesOn((line) => line <= 10) }])
  expect(statistics.entries).toContainEqual({
    name: '<slow-path:cold>',
    count: 2,
    bytes: bytesOn((line) => line === 6)
  })
})

describe.each(['native', 'interpreter'] as const)('under the %s executor', (executor) => {
  test('profile rows go to the first seen, and the rest overflows', async () => {
    const { contents } = await call(assemble(ZOO, { instruments: { methodProfiles: true } }), VISIT, { executor })
    const receivers = [
      { name: 'B', count: 2 },
      { name: 'A', count: 1 }
    ]
    const methods = [
      { name: 'A.id', count: 3 },
      { name: 'C.id', count: 1 }
    ]
    expect(contents.profiles.at(-1)).toMatchObject({
      invocations: 1,
      backedges: 5,
      sites: [
        { at: 24, kind: 'BranchData', taken: 1, notTaken: 5 },
        { at: 27, kind: 'ReceiverTypeData', count: -1, nonprofiledCount: 2, receivers, nullSeen: false },
        { at: 28, kind: 'VirtualCallData', count: 2, nonprofiledCount: 1, receivers, methods },
        {
          at: 30,
          kind: 'MultiBranchData',
          cases: [
            { name: 'default', count: 4 },
            { name: '3', count: 1 }
          ]
        }
      ]
    })
  })

  test('edge counters count each edge of the source', async () => {
    const execution = await call(assemble(example('gcd'), { instruments: { edgeCounters: true } }), 'gcd(1071, 462)', {
      executor
    })
    expect(edgesOf(execution, 'gcd')).toEqual({
      entry: 1,
      'entry->loop': 1,
      'loop->body': 3,
      'body->loop': 3,
      'loop->done': 1
    })
  })
})

test('an edge counter is the 18 bytes, and saves rax only where it is live', () => {
  const text =
    'func f(a: i64) -> i64 {\nentry:\n jump on\non:\n b = popcnt a\n b = add b, a\n jump done\ndone:\n return b\n}'
  const { code, spans } = assemble(text, { instruments: { edgeCounters: true } }).detail('f')
  const counters = spans
    .filter(({ kind }) => kind === 'instrument')
    .map(({ start, end }) => Buffer.from(code.subarray(start, end)).toString('hex'))
  const counter = '498b87.{8}49c7c3020000004c015817'
  expect(counters.join()).toMatch(new RegExp(`^${counter},${counter},50${counter}58$`))
})

describe('a failed check', () => {
  const text = 'func f(a: ref, i: i64) -> i64 {\nentry:\nx = aload i64 a, i\nx = mul x, x\nx = div x, i\nreturn x\n}'

  test.each([
    ['f(null, 0)', 1],
    ['f(i64[1], 1)', 2],
    ['f(i64[1], 0)', 3]
  ])('counts nothing that comes after it: %s', async (run, checks) => {
    // The function runs straight to the check's jump, and from there to one call.
    const instructions = instructionsOf(assemble(text), 'f')
    const jump = instructions.filter(({ flow }) => flow === 'branch')[checks - 1]
    const ran = instructions.slice(0, instructions.indexOf(jump) + 1)
    const execution = await call(assemble(text, { instruments: { count: ['all', 'imul', 'idiv'] } }), run)
    expect(Object.values(countersOf(execution))).toEqual([ran.length + 1, checks === 3 ? 1 : 0, 0])
    expect(execution.contents.compilations[0].weight!.instructions).toBe(ran.length + 1)
  })

  test('that a patch turns into a return is counted as far as it ran', async () => {
    const plain = assemble(text)
    const { offset } = instructionsOf(plain, 'f').find(({ span }) => span.tag === '<slow-path:null-receiver>')!
    const patches = [{ kind: 'overwrite' as const, hex: '31 c0 c3', ...plain.offerPatches('f', offset).site! }]
    const execution = await call(assemble(text, { instruments: { count: ['all'] }, patches }), 'f(null, 0)')
    expect(execution.run.result).toBe('0')
    // test, je, xor, ret
    expect(Object.values(countersOf(execution))).toEqual([4])
  })
})
