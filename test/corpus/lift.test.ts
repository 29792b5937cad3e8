import { join } from 'node:path'
import { expect, test } from 'vitest'
import { isLiftable } from '../../src/main/lift/graal-method'
import { lift } from '../../src/main/lift/lift'
import { assemble } from '../support/assemble'
import { EXECUTORS, openDumps, runLines } from '../support/lifting'

const CORPUS = join(import.meta.dirname, '../../../shared/corpus')

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b))
const collatz = (n: number): number => (n === 1 ? 0 : 1 + collatz(n % 2 === 0 ? n / 2 : 3 * n + 1))
const bits = (x: number) => (x >>> 0).toString(2).replaceAll('0', '').length
const sparse = (key: number) => ({ 1: 3, 100: 5, 10000: 7 })[key] ?? -1
const dense = (op: number, x: number) =>
  [x + 11, x * 13, x ^ 17, x - 19, x << 3, x >> 2, x | 23, x & 29, -x, ~x, Math.imul(x, x), x >>> 5]
    .concat(31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79)
    .map((result) => result | 0)[op] ?? 0

/** Calls, and what Workload.java gives for them. */
const CALLS: Record<string, [string, number][]> = {
  'gcd(': [
    [1071, 462],
    [7919, 104729],
    [48, 180],
    [17, 17],
    [1 << 30, 96]
  ].map(([a, b]) => [`gcd(${a}, ${b})`, gcd(a, b)]),
  'collatz(': [1, 2, 27, 97, 837799].map((n) => [`collatz(${n})`, collatz(n)]),
  'bits(': [1, 7, 10000, -1, -2147483648].map((x) => [`bits(${x})`, bits(x)]),
  'sparse(': [1, 100, 10000, 7, -1, 0].map((key) => [`sparse(${key})`, sparse(key)]),
  'dense(': Array.from({ length: 27 }, (_, index) => index - 1).flatMap((op) =>
    [5, -77777, 2147483647].map((x): [string, number] => [`dense(${op}, ${x})`, dense(op, x)])
  ),
  'sum(int[]': [
    ['sum(i32[1, -2, 30])', 29],
    ['sum(i32[2147483647; 100])', 214748364700],
    ['sum(i32[5])', 5],
    ['sum(i32[])', 0]
  ],
  'sum(double[]': [
    ['sum(f64[1.5, -2.5, 4], 2)', 16.5],
    ['sum(f64[-1], 0.25)', 0.75],
    ['sum(f64[], 3)', 0.5]
  ]
}

const METHODS = ['before', 'after'].flatMap((version) =>
  Object.keys(CALLS)
    .filter((method) => method !== (version === 'before' ? 'bits(' : 'sparse('))
    .map((method) => [method, version])
)

test.each(METHODS)('%s…) of %s gives what its source gives', async (method, version) => {
  const { text, warnings } = await (await openDumps(join(CORPUS, 'graal11', version))).lift(method)
  expect(warnings).toEqual([])
  for (const executor of EXECUTORS) {
    const runs = await runLines(
      text,
      CALLS[method].map(([call, result]) => `; run: ${call} == ${result}`),
      executor
    )
    expect(runs.map(({ expectation }) => expectation?.met)).toEqual(CALLS[method].map(() => true))
  }
})

test('a path that Graal pruned traps, and the next compilation has it', async () => {
  const { source } = await openDumps(join(CORPUS, 'graal11/before'))
  const entry = source.survey().methods.find(({ method }) => method.member === 'surprise')!
  const outcomes = []
  for (const compilation of entry.compilations) {
    const runs = await runLines((await lift(source, entry, compilation)).text, [
      '; run: surprise(5)',
      '; run: surprise(30000)'
    ])
    outcomes.push(runs.map(({ result, trap }) => trap?.kind ?? result))
  }
  expect(outcomes).toEqual([
    ['6', expect.stringMatching(/^deoptimise at bci \d+ \(Workload\.java:134\): never reached$/)],
    ['6', '10000']
  ])
})

test('an OSR compilation goes on from its live locals', async () => {
  const { text } = await (await openDumps(join(CORPUS, 'graal11/before'))).lift('sieve(')
  // The limit, the sieve, the primes so far, the prime 2, and its first multiple.
  const runs = await runLines(
    text,
    [100, 50].map((length) => `; run: sieve(100, u8[0; ${length}], 1, 2, 4)`)
  )
  // Graal had not yet seen the outer loop end.
  expect(runs.map(({ trap }) => trap?.kind)).toEqual([
    'deoptimise at bci 8 (Workload.java:63)',
    expect.stringContaining('(Workload.java:66): bounds check')
  ])
})

test.each(['graal11/before', 'graal11/after', 'public'])(
  'every compilation in %s lifts to LIR that assembles',
  async (folder) => {
    const { source } = await openDumps(join(CORPUS, folder))
    let lifted = 0
    for (const entry of source.survey().methods) {
      for (const compilation of entry.compilations.filter(isLiftable)) {
        const { name, text } = await lift(source, entry, compilation)
        expect(assemble(text).detail(name).code.length).toBeGreaterThan(0)
        lifted++
      }
    }
    expect(lifted).toBeGreaterThan(1)
  }
)
