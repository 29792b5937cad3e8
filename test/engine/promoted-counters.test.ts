import { expect, test } from 'vitest'
import type { Assembly, Execution } from '../../src/main/engine/assembly'
import { ALL_INSTRUMENTS, assemble, call, countersOf, seeds } from '../support/assemble'
import { randomProgram } from '../support/random-program'

/** No loop has registers for so many, so these count in memory. */
const MANY = ['all', 'ld', 'st', 'branch', 'call', 'mov', 'add', 'sub', 'cmp', 'lea', 'imul', 'jmp', 'ret']

const transfersOf = (assembly: Assembly) =>
  [...assembly.program.functions.keys()]
    .flatMap((name) => assembly.detail(name).spans)
    .map(({ text }) => text)
    .filter((text) => /^(load|store)-cells/.test(text))

const outcomeOf = (execution: Execution) => ({
  result: execution.run.result,
  trap: execution.run.trap,
  counts: countersOf(execution, 'INSTRUCTION_COUNTER all')
})

async function expectAsInMemory(text: string, instruments: object) {
  const [inMemory, promoted] = [{ count: MANY }, instruments].map((instruments) => assemble(text, { instruments }))
  expect(transfersOf(inMemory)).toEqual([])
  for (const { call } of promoted.program.runs) {
    const expected = outcomeOf(await inMemory.run(call))
    if (expected.trap?.kind !== 'stack-overflow') expect(outcomeOf(await promoted.run(call)), text).toEqual(expected)
  }
  return transfersOf(promoted)
}

test('random programs give the results and counts that they give with counters in memory', async () => {
  const transfers = []
  for (const seed of seeds(30)) {
    const instruments = { ...(seed % 2 ? ALL_INSTRUMENTS : {}), count: seed % 3 ? ['all'] : ['ld', 'all'] }
    transfers.push(...(await expectAsInMemory(randomProgram(seed), instruments)))
  }
  expect(transfers.filter((text) => text.startsWith('store')).length).toBeGreaterThan(0)
})

test('values in borrowed registers outlive loops that lead into each other, and the caller keeps its own', async () => {
  const values = [...'abcdefghi']
  const transfers = await expectAsInMemory(
    `func outer(n: i64) -> i64 {
    entry:
      kept = mul n, 7
      r = call inner(n)
      r = add r, kept
      return r
    }
    func inner(n: i64) -> i64 {
    entry:
      ${values.map((name, index) => `${name} = mul n, ${index + 3}`).join('\n')}
      jump up
    up:
      n = add n, 1
      branch lt n, 50, up, down
    down:
      n = sub n, 2
      switch n, down, 10: done, 12: up2, 13: done, 14: done, 11: done
    up2:
      return n
    done:
      ${values.map((name) => `n = add n, ${name}\nn = mul n, 3`).join('\n')}
      return n
    }
    ; run: outer(5)
    ; run: outer(60)`,
    { count: ['all'] }
  )
  expect(transfers.filter((text) => text.startsWith('store')).length).toBeGreaterThan(0)
})

test('a loop that is stopped keeps its counts', async () => {
  const assembly = assemble('func spin(n: i64) {\nentry:\n  jump loop\nloop:\n  n = add n, 1\n  jump loop\n}', {
    instruments: { count: ['all'] }
  })
  expect(transfersOf(assembly)).toHaveLength(1)
  const execution = await call(assembly, 'spin(0)', { timeoutSeconds: 0.2 })
  expect(execution.run.trap?.kind).toBe('timeout')
  expect(countersOf(execution)['INSTRUCTION_COUNTER all.spin']).toBeGreaterThan(1000)
})
