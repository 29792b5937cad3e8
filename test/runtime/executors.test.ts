import { describe, expect, test } from 'vitest'
import { Assembler } from '../../src/main/engine/assembler'
import type { RunOptions } from '../../src/main/engine/assembly'

const PRELUDE = `
class Shape { tag: i32 }
class Rect : Shape { w: f64, h: f32, next: ref }
class Square : Rect { }
class Circle : Shape { }
global table: i16[4]
func Rect.width(this: ref) -> f64 {
entry:
  w = getfield this, Rect.w
  return w
}
func same(o: ref) -> ref {
entry:
  return o
}`

/** A function `f`, with an op or a label between each two bars. */
const f = (signature: string, body: string) => `func f${signature} {\nentry:\n${body.replaceAll('|', '\n')}\n}`

describe.each(['native', 'interpreter'] as const)('%s', (executor) => {
  /** A trap is given with the text of its line. */
  async function run(source: string, call: string, options: RunOptions = {}) {
    const text = `${PRELUDE}\n${source}\n; run: ${call}\n`
    const { assembly, problems } = new Assembler().assemble('test.lir', text, {
      instruments: { snippetCounters: true }
    })
    expect(problems.filter(({ severity }) => severity === 'error')).toEqual([])
    const { run, contents } = await assembly!.run(assembly!.program.runs[0].call, { executor, ...options })
    const { result, trap, expectation } = run
    return {
      result,
      trap: trap?.kind,
      at: trap?.line && text.split('\n')[trap.line - 1].trim(),
      met: expectation?.met,
      seen: contents.counters.find(({ group }) => group === 'Test')?.value
    }
  }

  test.each([
    ['null', 'null'],
    ['i32[]', 'i32[]'],
    ['u8[255, 1]', 'u8[255, 1]'],
    ['i8[255]', 'i8[-1]'],
    ['i16[-3; 5]', 'i16[-3, -3, -3, -3, -3]'],
    ['f64[-0.0; 2]', 'f64[-0.0, -0.0]'],
    ['f32[0.1, 3]', 'f32[0.1, 3.0]'],
    [
      'Square{w: 3, next: ref[null, Circle{tag: -1}]}',
      'Square{tag: 0, w: 3.0, h: 0.0, next: ref[null, Circle{tag: -1}]}'
    ],
    ['i32[0; 100000000]', `i32[${'0, '.repeat(100)}… 99999900 more]`]
  ])('the argument %s comes back', async (argument, result) => {
    expect(await run('', `same(${argument})`)).toMatchObject({ result })
  })

  test.each([
    ['i32[7; 1000]) == i32[7; 1000]', true],
    [`i32[7; 200]) == i32[${'7, '.repeat(199)}8]`, false],
    ['i32[7; 3]) == i32[7; 4]', false],
    ['i32[7]) == i64[7]', false],
    ['f64[NaN]) == f64[NaN]', true],
    ['f64[0.0]) == f64[-0.0]', false],
    ['Rect{w: 1, h: 0}) == Rect{w: 1}', true],
    ['Rect{w: 1, h: 2}) == Rect{w: 1}', false],
    ['Square{}) == Rect{}', false],
    ['Rect{}) == null', false],
    ['null) == Rect{}', false],
    ['null) == trap', false]
  ])('expectation %#', async (line, met) => {
    expect(await run('', `same(${line}`)).toMatchObject({ met })
  })

  test.each([
    [
      'a cycle',
      f('(o: ref) -> ref', 'putfield o, Rect.next, o | return o'),
      'f(Rect{})',
      'Rect{tag: 0, w: 0.0, h: 0.0, next: Rect{…}}'
    ],
    ['a forged ref', f('() -> ref', 'o: ref = bitcast 255 | return o'), 'f()', '0xff'],
    [
      'repeated objects are distinct',
      f('(a: ref) -> i32', 'x = aload ref a, 0 | y = aload ref a, 1 | d = cmp ne x, y | return d'),
      'f(ref[Rect{}; 2])',
      '1'
    ],
    [
      'a global, unaligned',
      f('() -> i32', 'store i32 [&table + 1], -2 | v = load i16 [&table] | return v'),
      'f()',
      '-512'
    ],
    ['the parent', f('() -> i32', 'p = load i64 [&Square] | d = cmp eq p, &Rect | return d'), 'f()', '1'],
    ['the depth', f('() -> i64', 'd = load i64 [&Square + 8] | return d'), 'f()', '2'],
    ['the id', f('() -> i64', 'd = load i64 [&Circle + 16] | return d'), 'f()', '3'],
    ['the last id', f('() -> i64', 'd = load i64 [&Rect + 24] | return d'), 'f()', '2'],
    ['the display', f('() -> i32', 'p = load i64 [&Square + 40] | d = cmp eq p, &Rect | return d'), 'f()', '1'],
    ["an array's display", f('(o: ref) -> i64', 'k = classof o | d = load i64 [k + 48] | return d'), 'f(i8[1])', '0'],
    [
      'the method table',
      f('(o: ref) -> f64', 'k = classof o | p = load i64 [k - 8] | w: f64 = icall p(o) | return w'),
      'f(Square{w: 2.5})',
      '2.5'
    ],
    [
      'deep recursion',
      f(
        '(n: i64) -> i64',
        'branch eq n, 0, done, more | more: | m = sub n, 1 | r = call f(m) | n = add n, r | jump done | done: | return n'
      ),
      'f(100000)',
      '5000050000'
    ]
  ])('%s', async (_, source, call, result) => {
    expect(await run(source, call)).toMatchObject({ result })
  })

  test.each([
    ['division-by-zero', 'd = rem 1, n'],
    ['null-receiver', 'd = getfield nothing, Rect.w'],
    ['index-out-of-bounds', 'd = aload i32 array, 4294967296'],
    ['negative-length', 'd = newarray i8, -1'],
    ['heap-full', 'd = newarray i64, 2000000000'],
    ['missing-method', 'd = vcall width(array)'],
    ['wild-pointer', 'd = load i64 [n + 8]'],
    ['wild-pointer', 'store i8 [array + 2000000000], 1'],
    ['wild-pointer', 'd: i64 = icall n()']
  ])('%s at %s keeps the counters', async (trap, at) => {
    const source = f('(n: i64, nothing: ref, array: ref)', `count Test.seen | ${at} | count Test.seen | return`)
    expect(await run(source, 'f(0, null, i32[1]) == trap')).toMatchObject({ trap, at, seen: 1n, met: true })
  })

  test('the heap holds exactly its limit', async () => {
    const source = f('()', 'o = new Circle | count Test.seen | jump entry')
    const outcome = await run(source, 'f()', { heapBytes: 24_000 })
    expect(outcome).toMatchObject({ trap: 'heap-full', at: 'o = new Circle', seen: 1000n })
  })

  test('endless recursion overflows the stack', async () => {
    const { trap, seen } = await run(f('()', 'count Test.seen | call f() | return'), 'f()')
    expect(trap).toBe('stack-overflow')
    expect(seen).toBeGreaterThan(1_000_000n)
  })

  test('an endless loop times out, or is cancelled', async () => {
    const source = f('()', 'count Test.seen | jump spin | spin: | jump spin')
    const outcome = await run(source, 'f()', { timeoutSeconds: 0.2 })
    expect(outcome).toMatchObject({ trap: 'timeout', at: 'jump spin', seen: 1n })
    await expect(run(source, 'f()', { signal: AbortSignal.timeout(50) })).rejects.toMatchObject({
      name: 'TimeoutError'
    })
  })

  test("a user's check traps on its own line", async () => {
    const check = 'snippet zeroCheck64(d: i64) {\nentry:\ntrap "mine"\n}\n'
    const outcome = await run(check + f('(n: i64) -> i64', 'd = div 1, n | return d'), 'f(1)')
    expect(outcome).toMatchObject({ trap: 'mine', at: 'trap "mine"' })
  })

  test.each([
    ['zeroCheck64(d: i64)', 'd = div 1, n', 'division-by-zero'],
    ['nullCheck(o: ref)', 'd = length o', 'wild-pointer']
  ])('without %s the op itself faults', async (header, at, trap) => {
    const source = `snippet ${header} {\nentry:\nreturn\n}\n${f('(n: i64, o: ref)', `${at} | count Test.seen, d | return`)}`
    expect(await run(source, 'f(0, null)')).toMatchObject({ trap, at })
  })

  test("a snippet's parameter is a copy", async () => {
    const snippet = 'snippet spoil(n: i64) {\nentry:\nn = move 9\nreturn\n}\n'
    expect(await run(snippet + f('(n: i64) -> i64', 'expand spoil(n) | return n'), 'f(1)')).toMatchObject({
      result: '1'
    })
  })
})
