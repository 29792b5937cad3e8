import { expect, test } from 'vitest'
import { assemble, call, instructionsOf } from '../support/assemble'
import { Random } from '../support/random'

const OPS = ['div', 'rem', 'udiv', 'urem']

function divisorsOf(bits: number) {
  const random = new Random(bits)
  const small = Array.from({ length: 30 }, (_, index) => BigInt(index + 2))
  const nearPowers = [5, 16, bits - 2, bits - 1].flatMap((power) => [-1n, 0n, 1n].map((by) => 2n ** BigInt(power) + by))
  const any = random.list(
    20,
    20,
    () => (BigInt(3 + random.below(2 ** 29)) ** BigInt(bits / 32)) >> BigInt(random.below(9))
  )
  return [...small, ...nearPowers, ...any, 1_000_000_007n].flatMap((value) =>
    [value, -value].map((v) => BigInt.asIntN(bits, v))
  )
}

/** Counts the dividends on which the literal and the processor's own division differ: all around three multiples. */
function comparison(name: string, type: string, divisor: bigint) {
  const bits = Number(type.slice(1))
  const compare = OPS.map(
    (op) => `a = ${op} n, ${divisor}\nb = ${op} n, d\nsame = cmp ne a, b\nwrong = add wrong, same`
  )
  return `func ${name}() -> i32 {
    entry:
      d: ${type} = move ${divisor}
      x: ${type} = move 1
      i: ${type} = move 0
      wrong: i32 = move 0
      jump loop
    loop:
      x = mul x, 1664525
      x = add x, 1013904223
      near = select lt i, 8, ${2n ** BigInt(bits - 1) - 1n}, x
      near = select lt i, 4, -1, near
      near = select anybits i, 8, i, near
      over = urem near, d
      multiple = sub near, over
      near = select anybits i, 16, near, multiple
      step = and i, 3
      n = sub near, 1
      n = add n, step
      negative = neg n
      n = select anybits i, 32, negative, n
      ${compare.join('\n')}
      i = add i, 1
      branch lt i, 2000, loop, done
    done:
      return wrong
    }`
}

test.each([32, 64])('dividing an i%i by a literal gives what the divide instruction does', async (bits) => {
  const divisors = divisorsOf(bits)
  const calls = divisors.map(
    (divisor, index) => `wrong = call f${index}()\nbranch eq wrong, 0, ok${index}, bad${index}
    bad${index}:\nreturn ${divisor}\nok${index}:`
  )
  const assembly =
    assemble(`${divisors.map((divisor, index) => comparison(`f${index}`, `i${bits}`, divisor)).join('\n')}
    func firstWrong() -> i64 {\nentry:\n${calls.join('\n')}\nreturn 0\n}`)
  expect((await call(assembly, 'firstWrong()')).run.result).toBe('0')
  // Four by the register, and one to find a multiple.
  expect(instructionsOf(assembly, 'f10').filter(({ mnemonic }) => mnemonic.endsWith('div'))).toHaveLength(5)
})

test('a reduced division is still one occurrence of its op', () => {
  const { contents } = assemble('func f(a: i64) -> i64 {\nentry:\nq = div a, 7\nreturn q\n}')
  const { entries } = contents.compilations[0].statistics
  expect(entries.find(({ name }) => name === 'div')).toMatchObject({ count: 1 })
  expect(entries.map(({ name }) => name)).not.toContain('mulhi')
})
