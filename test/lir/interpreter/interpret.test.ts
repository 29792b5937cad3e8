import { expect, test } from 'vitest'
import { interpret } from '../../../src/main/lir/interpreter/interpret'
import type { Observer } from '../../../src/main/lir/observer'
import { parseProgram } from '../../../src/main/lir/parser'
import { DEFAULT_LIMITS } from '../../../src/main/model/run'

function run(text: string, observer?: Observer) {
  const { program, problems } = parseProgram('test.lir', text)
  expect(problems.filter(({ severity }) => severity === 'error')).toEqual([])
  return interpret(program!, program!.runs[0].call, DEFAULT_LIMITS, observer)
}

test("the observer hears of functions and users' snippets, and of built-in ones only their counts", async () => {
  const events: string[] = []
  const builtInCounts: string[] = []
  const observer: Observer = {
    enter: (root) => events.push(`enter ${root.name}`),
    edge: (root, from, target) => events.push(`${root.name}: edge ${from.label} ${target}`),
    count: (root, op, amount) =>
      (op.symbol === 'Test.seen' ? events : builtInCounts).push(`${root.name}: count ${amount}`),
    virtualCall: (root, _, receiver, target) => events.push(`${root.name}: vcall ${receiver} ${target}`),
    typeCheck: (root, _, receiver, passes) => events.push(`${root.name}: instanceof ${receiver} ${passes}`)
  }
  const { trap } = await run(
    `class A { }
    class B : A { }
    func A.m(this: ref) {
    entry:
      return
    }
    snippet pick(n: i32) {
    start:
      count Test.seen, n
      switch n, out, 5: out, -2: out
    out:
      return
    }
    func f(array: ref) {
    entry:
      b = new B
      vcall m(b)
      expand pick(-2)
      x = instanceof b, A
      x = instanceof null, A
      x = instanceof array, A
      branch eq x, 1, entry, last
    last:
      vcall m(array)
      return
    }
    ; run: f(i8[1])`,
    observer
  )
  expect(events).toEqual([
    'enter f',
    'f: vcall B A.m',
    'enter A.m',
    'f: count -2',
    'f: edge start 2',
    'f: instanceof B true',
    'f: instanceof null false',
    'f: instanceof i8[] false',
    'f: edge entry 1',
    'f: vcall i8[] null'
  ])
  expect(builtInCounts).toContain('f: count 1')
  expect(trap).toEqual({ kind: 'missing-method', line: 24 })
})

test('an icall with the wrong signature matches floats and integers apart, as System V does', async () => {
  const outcome = await run(`
    func second(x: f64, n: i32, absent: i64, lost: f32) -> i32 {
    entry:
      absent = add absent, 1
      lost = add lost, 1
      return n
    }
    func f() -> i64 {
    entry:
      r: i64 = icall &second(4294967303, 1.5)
      return r
    }
    ; run: f()`)
  expect(outcome.result).toBe('7')
})

test('the two zeros are different constants', async () => {
  const outcome = await run(`
    func f() -> f64 {
    entry:
      zero = move 0.0
      x = div 1.0, -0.0
      x = add x, zero
      return x
    }
    ; run: f()`)
  expect(Number(outcome.result)).toBe(-Infinity)
})
