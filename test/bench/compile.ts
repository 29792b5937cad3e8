import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { CLI, median, timeProcess, timeProcesses, type Benchmark } from './measure.ts'
import { generateProgram, TYPICAL, type Shape } from './programs.ts'

const GROWTH: [string, string, Shape, Shape][] = [
  [
    'One function of 100,000 ops',
    'one of 10,000',
    { functions: 1, blocks: 10, ops: 10_000 },
    { functions: 1, blocks: 10, ops: 1000 }
  ],
  [
    'One function of 10,000 blocks',
    'one of 1,000',
    { functions: 1, blocks: 10_000, ops: 6 },
    { functions: 1, blocks: 1000, ops: 6 }
  ]
]

export const benchmark: Benchmark = async function* (scratch) {
  const [lirFile, cFile, assemblyFile, objectFile] = ['lir', 'c', 's', 'o'].map((end) => join(scratch, `a.${end}`))
  const report = (shape: Shape) => {
    writeFileSync(lirFile, generateProgram(shape).lir)
    return timeProcesses(5, process.execPath, [CLI, 'report', lirFile])
  }

  const { lir, c } = generateProgram({ functions: 1000, ...TYPICAL })
  writeFileSync(lirFile, lir)
  writeFileSync(cFile, c)
  timeProcess('gcc', ['-O0', '-S', cFile, '-o', assemblyFile])
  // By turns, since a shared machine changes its pace.
  const rounds = Array.from({ length: 5 }, () => [
    timeProcess(process.execPath, [CLI, 'report', lirFile]),
    timeProcess('gcc', ['-O0', '-c', cFile, '-o', objectFile]),
    timeProcess('as', [assemblyFile, '-o', objectFile])
  ])
  const [ours, gcc, as] = rounds[0].map((_, index) => median(rounds.map((round) => round[index].seconds)))
  const work = '150,000 lines of LIR to statistics'
  yield { work, ours, beside: '`gcc -O0 -c`', peer: gcc, unit: 's', bar: 0.25 }
  yield { work, ours, beside: "`as` on gcc's output", peer: as, unit: 's' }

  // What any program costs is taken off, or it would hide the growth.
  const empty = report({ functions: 1, blocks: 1, ops: 1 })
  for (const [work, beside, ...shapes] of GROWTH) {
    const [large, small] = shapes.map(report)
    yield { work, ours: large.seconds - empty.seconds, beside, peer: small.seconds - empty.seconds, unit: 's', bar: 12 }
    const [ours, peer] = [large.megabytes - empty.megabytes, small.megabytes - empty.megabytes]
    yield { work, ours, beside, peer, unit: 'MB', bar: 12 }
  }
}
