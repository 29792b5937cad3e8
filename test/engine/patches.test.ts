import { describe, expect, test } from 'vitest'
import { Assembler } from '../../src/main/engine/assembler'
import { parsePatches, printPatches } from '../../src/main/engine/patch-file'
import type { Patch } from '../../src/main/model/patch'
import { ALL_INSTRUMENTS, assemble, call, countersOf, edgesOf, example, instructionsOf } from '../support/assemble'

const TEXT = `func twice(a: i64) -> i64 {
entry:
  a = add a, a
  return a
}
func square(a: i64) -> i64 {
entry:
  a = mul a, a
  return a
}
func half(a: f64) -> f64 {
entry:
  return a
}
func f(a: i64) -> i64 {
entry:
  branch lt a, 0, negative, positive
positive:
  b = call twice(a)
  b = xor b, 100
  return b
negative:
  return -1
}`

describe.each([{}, ALL_INSTRUMENTS])('with instruments %j', (instruments) => {
  /** As the workbench does it: from an instruction of the code on screen. */
  function offerAt(start: string, func = 'f') {
    const assembly = assemble(TEXT, { instruments })
    return assembly.offerPatches(
      func,
      instructionsOf(assembly, func).find(({ text }) => text.startsWith(start))!.offset
    )
  }
  const patchAt = (start: string, change: object, func?: string) =>
    ({ ...offerAt(start, func).site, ...change }) as Patch
  const resultOf = async (...patches: Patch[]) =>
    (await call(assemble(TEXT, { instruments, patches }), 'f(5)')).run.result
  const refusalOf = (patch: Patch, text = TEXT) => assemble(text, { instruments, patches: [patch] }).patchLog[0].refusal

  test('a call is retargeted to a function of the same signature only', async () => {
    expect(offerAt('call').call).toEqual({ target: 'twice', candidates: ['square', 'f'] })
    expect(await resultOf(patchAt('call', { kind: 'retarget-call', target: 'square' }))).toBe(String(25 ^ 100))
    expect(refusalOf(patchAt('call', { kind: 'retarget-call', target: 'half' }))).toMatch('another signature')
    expect(refusalOf(patchAt('xor', { kind: 'retarget-call', target: 'square' }))).toMatch('not one direct call')
  })

  test('an immediate changes if the value fits', async () => {
    expect(offerAt('xor').immediate).toBe('100')
    expect(await resultOf(patchAt('xor', { kind: 'set-immediate', value: '-0x2' }))).toBe(String(10 ^ -2))
    expect(refusalOf(patchAt('xor', { kind: 'set-immediate', value: '200' }))).toMatch('holds -128 to 127')
  })

  test('a branch inverts, and a patch builds on the one before', async () => {
    const invert = patchAt('jl', { kind: 'invert-branch' })
    const once = assemble(TEXT, { instruments, patches: [invert] })
    const { offset } = instructionsOf(once, 'f').find(({ mnemonic }) => mnemonic === 'jge')!
    expect(await resultOf(invert)).toBe('-1')
    expect(await resultOf(invert, { kind: 'invert-branch', ...once.offerPatches('f', offset).site! })).toBe(
      String(10 ^ 100)
    )
    expect(refusalOf(patchAt('xor', { kind: 'invert-branch' }))).toMatch('not a conditional jump')
  })

  test('hex overwrites whole instructions, padded with nops, and is logged', async () => {
    const increment = patchAt('xor', { kind: 'overwrite', hex: '48 FF c0' })
    expect(await resultOf(increment)).toBe('11')
    expect(assemble(TEXT, { instruments, patches: [increment] }).patchLog).toMatchObject([
      { before: '4883f064', after: '48ffc090' }
    ])
    expect(refusalOf(patchAt('xor', { kind: 'overwrite', hex: '9090909090' }))).toMatch('do not fit')
    expect(refusalOf(patchAt('xor', { kind: 'overwrite', hex: '48ff' }))).toMatch('not a whole instruction')
    expect(refusalOf(patchAt('xor', { kind: 'overwrite', hex: '90', bytes: '4883' }))).toMatch('not whole instructions')
  })

  test('after an edit a patch holds, or is refused by name', () => {
    const patch = patchAt('xor', { kind: 'set-immediate', value: '1' })
    expect(refusalOf(patch, `\n\n${TEXT.replace('add a, a', 'add a, 7')}`)).toBeNull()
    expect(assemble(TEXT.replace('100', '99'), { instruments, patches: [patch] }).patchLog).toMatchObject([
      {
        name: expect.stringMatching(/^set-immediate at f\+0x/),
        refusal: expect.stringMatching('expected 4883f064, found 4883f063')
      }
    ])
  })

  test('increments are recounted', async () => {
    const counts = async (patch: Patch) =>
      countersOf(
        await call(
          assemble(TEXT, { instruments: { ...instruments, count: ['all', 'nop'] }, patches: [patch] }),
          'square(3)'
        )
      )
    // square is imul, mov, ret; the imul has four bytes.
    expect(await counts(patchAt('imul', { kind: 'overwrite', hex: '909090' }, 'square'))).toMatchObject({
      'INSTRUCTION_COUNTER all.square': 6,
      'INSTRUCTION_COUNTER nop.square': 4
    })
    expect(await counts(patchAt('imul', { kind: 'overwrite', hex: '31c0c3' }, 'square'))).toMatchObject({
      'INSTRUCTION_COUNTER all.square': 2
    })
  })

  test('the interpreter does not pretend to run patched code', async () => {
    const assembly = assemble(TEXT, { instruments, patches: [patchAt('jl', { kind: 'invert-branch' })] })
    await expect(call(assembly, 'f(5)', { executor: 'interpreter' })).rejects.toThrow('not the patched machine code')
  })
})

describe.each(['native', 'interpreter'] as const)('edge counters under the %s executor', (executor) => {
  const instruments = { edgeCounters: true }
  const on = (kind: string) => ({ kind: `${kind}-edge-counter`, function: 'gcd', edge: 'loop->body' }) as Patch

  test('are disabled and enabled again', async () => {
    const count = async (...patches: Patch[]) =>
      edgesOf(await call(assemble(example('gcd'), { instruments, patches }), 'gcd(1071, 462)', { executor }), 'gcd')
    expect(await count(on('disable'))).toMatchObject({ 'loop->body': 0, 'body->loop': 3 })
    expect(await count(on('disable'), on('enable'))).toMatchObject({ 'loop->body': 3 })
    expect(assemble(example('gcd'), { instruments, patches: [on('enable')] }).patchLog[0].refusal).toBe(
      'it is already enabled'
    )
  })

  test('are reset once, and the reset can be undone', async () => {
    const assembler = new Assembler()
    const build = (...patches: Patch[]) => assemble(example('gcd'), { instruments, patches }, assembler)
    const run = (...patches: Patch[]) => call(build(...patches), 'gcd(1071, 462)', { executor, keepEdgeCounts: true })
    await run()
    expect(build(on('reset')).patchLog).toMatchObject([{ before: '0600000000000000', after: '0000000000000000' }])
    expect(edgesOf(await run(on('reset')), 'gcd')).toMatchObject({ 'loop->body': 3, 'body->loop': 6 })
    expect(edgesOf(build(on('reset')), 'gcd')).toMatchObject({ 'loop->body': 3 })
    expect(edgesOf(build(), 'gcd')).toMatchObject({ 'loop->body': 6 })
  })
})

test('a patch list reads back, and a bad one names its file and fault', () => {
  const patches: Patch[] = [{ kind: 'invert-branch', function: 'f', offset: 3, bytes: '7c0e' }]
  expect(parsePatches('p.json', printPatches(patches))).toEqual(patches)
  expect(() => parsePatches('p.json', printPatches(patches).replace('3', '-3'))).toThrow(
    /^p\.json: .*patches\[0\]\.offset/
  )
  expect(() => parsePatches('p.json', '{"version": 2}')).toThrow('newer Lirscope')
  expect(() => parsePatches('p.json', '[\nNaN\n]')).toThrow(/^p\.json: This is not a patch list: .*$/)
})
