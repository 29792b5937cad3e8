import { describe, expect, test } from 'vitest'
import type { Type } from '../../src/main/lir/ir'
import { UserError } from '../../src/main/model/problem'
import { DEFAULT_LIMITS } from '../../src/main/model/run'
import { runNative } from '../../src/main/runtime/native'
import { ANSWER, callOf, constant, COUNT, COUNTER, imageOf, SPIN, wordAt } from './hand-encoded'

const run = (hex: string, limits = {}) => runNative(imageOf(hex), callOf(), { ...DEFAULT_LIMITS, ...limits })

describe('calling', () => {
  test('a function returns its result, its counters and its time', async () => {
    const outcome = await run(COUNT + ANSWER)
    expect(outcome).toMatchObject({ result: '42', stop: null })
    expect(wordAt(outcome.data, COUNTER)).toBe(1n)
    expect(outcome.seconds).toBeGreaterThan(0)
  })

  // Ten of each kind, alternating, so the stack holds integers 6 to 9 and floats 8 and 9 in the order 6 7 8 8 9 9.
  const types = Array.from({ length: 20 }, (_, index): Type => (index % 2 ? 'f64' : 'i64'))
  const mixed = callOf(
    ...types.map((type, index) => constant(type, index % 2 ? (index >> 1) + 0.5 : BigInt(index / 2)))
  )
  test.each([
    ['mov rax, rsi', '4889f0', 'i64', '1'],
    ['mov rax, rcx', '4889c8', 'i64', '3'],
    ['mov rax, r9', '4c89c8', 'i64', '5'],
    ['mov rax, [rsp+8]', '488b442408', 'i64', '6'],
    ['mov rax, [rsp+40]', '488b442428', 'i64', '9'],
    ['movaps xmm0, xmm7', '0f28c7', 'f64', '7.5'],
    ['movsd xmm0, [rsp+32]', 'f20f10442420', 'f64', '8.5'],
    ['cvtsd2ss xmm0, [rsp+48]', 'f20f5a442430', 'f32', '9.5'],
    ['mov eax, esp; and eax, 15', '89e0 83e00f', 'i32', '8'],
    ['mov eax, -2', 'b8feffffff', 'i32', '-2']
  ] as const)('System V holds for %s', async (_, hex, type, result) => {
    expect(await runNative(imageOf(`${hex} c3`, types, type), mixed, DEFAULT_LIMITS)).toMatchObject({ result })
  })

  test('pointers in the data segment are relocated', async () => {
    const image = imageOf(ANSWER)
    image.data[0x30] = 5
    image.data[0x38] = 9
    image.pointers = [
      { at: 0x30, into: 'code' },
      { at: 0x38, into: 'data' }
    ]
    const { data, codeAddress, dataAddress } = await runNative(image, callOf(), DEFAULT_LIMITS)
    expect([wordAt(data, 0x30), wordAt(data, 0x38)]).toEqual([codeAddress + 5n, dataAddress + 9n])
  })

  test('concurrent runs do not meet', async () => {
    const outcomes = await Promise.all([1, 2, 3].map((value) => run(`b80${value}000000 c3`)))
    expect(outcomes.map(({ result }) => result)).toEqual(['1', '2', '3'])
  })

  test('a function may leave any register and flag changed', async () => {
    // xor r15d, r15d; xor ebx, ebx; xor ebp, ebp; std
    expect(await run(`4531ff 31db 31ed fd ${ANSWER}`)).toMatchObject({ result: '42' })
    expect(await run(ANSWER)).toMatchObject({ result: '42' })
  })

  test('arguments larger than the heap are refused', async () => {
    const call = callOf({ kind: 'array', element: 'i64', elements: [constant('i64', 1n)], repeat: 2 ** 30 })
    const running = runNative(imageOf(ANSWER, ['ref']), call, DEFAULT_LIMITS)
    await expect(running).rejects.toThrow(UserError)
    await expect(running).rejects.toThrow('heap is limited to 1073741824')
  })
})

describe('stopping keeps the counters', () => {
  // Each case follows the four bytes of COUNT.
  test.each([
    ['call [r15+0x17]', '41ff5717', 'trap', 8],
    ['mov rax, [0]', '488b042500000000', 'wild-pointer', 4],
    ['mov byte [rip], 0: code is not writable', 'c6050000000000 c3', 'wild-pointer', 4],
    ['call r15: data is not executable', '41ffd7 c3', 'wild-pointer', 6],
    ['xor eax, eax; call rax', '31c0 ffd0 c3', 'wild-pointer', 7],
    ['xor eax, eax; jmp rax', '31c0 ffe0', 'wild-pointer', null],
    ['xor esp, esp; xor r15d, r15d; ret', '31e4 4531ff c3', 'wild-pointer', 9],
    ['call $', 'e8fbffffff', 'stack-overflow', 4],
    ['xor ecx, ecx; div ecx', '31c9 f7f1', 'division-by-zero', 6],
    ['ud2', '0f0b', 'illegal-instruction', 4],
    ['int3', 'cc c3', 'illegal-instruction', 4],
    ['running off the end', '90', 'illegal-instruction', null],
    ['pushf; or dword [rsp], 0x100; popf; nop: the trap flag', '9c 810c2400010000 9d 90 c3', 'illegal-instruction', 13]
  ])('%s', async (_, hex, kind, offset) => {
    const outcome = await run(COUNT + hex)
    expect(outcome).toMatchObject({ result: null, stop: { kind, offset } })
    expect(wordAt(outcome.data, COUNTER)).toBe(1n)
  })

  test('the time limit stops a loop, even one without a stack', async () => {
    const outcome = await run(`${COUNT} 31e4 ${SPIN}`, { timeoutSeconds: 0.3 })
    expect(outcome.stop).toEqual({ kind: 'timeout', offset: 6 })
    expect(wordAt(outcome.data, COUNTER)).toBe(1n)
    expect(await run(ANSWER)).toMatchObject({ result: '42' })
  })

  test('a system call ends the run and nothing else', async () => {
    // mov eax, 231 (Linux's exit_group); syscall; ud2. Where the system cannot refuse the call, the runner is lost.
    const ending = await run('b8e7000000 0f05 0f0b').then(
      ({ stop }) => stop?.kind,
      (error) => error.name
    )
    expect(['illegal-instruction', 'UserError']).toContain(ending)
    expect(await run(ANSWER)).toMatchObject({ result: '42' })
  })
})

test('cancelling rejects with the reason, before or during a run', async () => {
  const reason = new Error('enough')
  const spin = (signal: AbortSignal) => runNative(imageOf(SPIN), callOf(), DEFAULT_LIMITS, signal)
  await expect(spin(AbortSignal.abort(reason))).rejects.toBe(reason)
  await expect(spin(AbortSignal.timeout(100))).rejects.toMatchObject({ name: 'TimeoutError' })
  expect(await run(ANSWER)).toMatchObject({ result: '42' })
})
