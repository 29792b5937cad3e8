import { join } from 'node:path'
import { expect, test } from 'vitest'
import type { Finding } from '../../src/main/analysis/findings/finding.ts'
import { lirscopeJson } from '../support/command-line.ts'

const CORPUS = join(import.meta.dirname, '../../../shared/corpus')

async function findingsIn(...paths: string[]) {
  const findings: Finding[] = (await lirscopeJson('report', ...paths.map((path) => join(CORPUS, path)))).findings
  const of = (rule: string) => findings.filter((finding) => finding.rule === rule)
  return {
    findings,
    of,
    members: (rule: string) =>
      of(rule)
        .map(({ method }) => /[^.]+(?=\()/.exec(method)![0])
        .sort()
  }
}

// The expectations follow from the Java sources in the corpus's `programs`.

test('of two sites with many receivers, one has a single target', async () => {
  const { findings } = await findingsIn('graal11/method-entries.log')
  expect(findings).toMatchObject([
    { rule: 'one-target', method: expect.stringContaining('oneTarget'), figures: { calls: 337_952, targetShare: 1 } },
    { rule: 'megamorphic', method: expect.stringContaining('threeTargets'), figures: { calls: 341_704 } }
  ])
})

test.each(['17', '21', '25'].flatMap((jdk) => [`hotspot${jdk}/before.log`, `hotspot${jdk}/log-compilation.xml`]))(
  '%s has two megamorphic sites and one surprise',
  async (file) => {
    const { of, members } = await findingsIn(file)
    expect([members('megamorphic'), members('recompiled')]).toEqual([['mega', 'shared'], ['surprise']])
    expect(of('recompiled')[0]).toMatchObject({ place: 'bci 4', figures: { discards: 1, compilations: 2 } })
    expect(of('recompiled')[0].evidence).toContain(file.endsWith('.xml') ? 'trap unstable_if' : 'trap filed under')
  }
)

// Counted in the listings. From JDK 21 on, an entry barrier adds a comparison and a branch.
test.each([
  ['hotspot17', 7],
  ['hotspot21', 9],
  ['hotspot25', 9]
])("%s's Square.area is %d instructions of frame around a load and a multiplication", async (jdk, frame) => {
  const { findings } = await lirscopeJson(
    'report',
    join(CORPUS, jdk, 'before.log'),
    '--include',
    'Square.area,collatz,gcd'
  )
  expect(findings).toMatchObject([
    { rule: 'frame-overhead', figures: { frameInstructions: frame, instructions: frame + 2 } }
  ])
})

test("Graal's own profiles stay out of the list, and no small loop spills before the change", async () => {
  const { findings, members } = await findingsIn('graal11/before')
  expect(findings.filter(({ method }) => !method.startsWith('demo.'))).toEqual([])
  expect(members('megamorphic')).toEqual(['mega', 'shared'])
  expect(members('recompiled')).toEqual(['sieve', 'surprise'])
  expect([members('loop-spills'), members('cold-code')]).toEqual([[], []])
  expect(members('frame-overhead')).toContain('größe')
})

test('the rewritten gcd spills in its loop, which counters make the first finding', async () => {
  const { findings, members } = await findingsIn('graal11/after', 'graal11/counters/after.csv')
  expect(members('loop-spills')).toEqual(['gcd'])
  expect(findings[0]).toMatchObject({
    rule: 'loop-spills',
    evidence: expect.stringMatching(/^An estimated .* 38,829 calls$/)
  })
})

test("Dart's unoptimised code and repeated compilations are no findings", async () => {
  expect((await findingsIn('dart3/before/jit-disassembly.txt')).findings).toEqual([])
})
