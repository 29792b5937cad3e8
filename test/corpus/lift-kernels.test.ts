import { execFile } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { beforeAll, describe, expect, test } from 'vitest'
import { EXECUTORS, openDumps, runLines } from '../support/lifting'

const SOURCES = ['Driver.java', 'Kernels.java'].map((name) => join(import.meta.dirname, 'lift', name))
const KERNELS = Array.from(
  readFileSync(SOURCES[1], 'utf8').matchAll(/^ {2}public (?:static )?\S+ (\w+)\(/gm),
  (match) => match[1]
)

const FLAGS = [
  '-XX:+UnlockExperimentalVMOptions',
  '-XX:+UseJVMCICompiler',
  '-Xbatch',
  '-XX:-UseOnStackReplacement',
  '-XX:CompileCommand=quiet',
  '-XX:CompileCommand=dontinline,demo.Kernels::outOfLine*',
  // Graal compiles each kernel by itself after about 1,200 calls, and C1 compiles everything else.
  '-Dgraal.GraalCompileOnly=demo.Kernels.*',
  '-Dsun.reflect.inflationThreshold=2147483647',
  '-XX:Tier0InvokeNotifyFreqLog=5',
  '-XX:Tier3InvokeNotifyFreqLog=6',
  '-XX:Tier4InvocationThreshold=1000',
  '-XX:Tier4MinInvocationThreshold=1000',
  '-XX:Tier4LoadFeedback=1000',
  '-Dgraal.Dump=:1',
  '-Dgraal.PrintCFG=true',
  '-Dgraal.PrintGraph=false',
  '-Dgraal.MethodFilter=demo.*.*'
]

/** `untranslated` kernels must agree or trap at the op. `caught` tests the class of an exception. */
const VMS = [
  { name: 'G1 with compressed references', flags: ['-XX:+UseG1GC', '-Xmx4g'], untranslated: ['caught'] },
  {
    name: 'the serial collector with wide references, on an old processor, calling the JDK',
    flags: [
      '-XX:+UseSerialGC',
      '-XX:-UseCompressedOops',
      '-XX:UseAVX=0',
      ...['lang.Math', 'lang.Integer', 'lang.Long', 'lang.Float', 'lang.Double', 'util.Arrays'].map(
        (name) => `-XX:CompileCommand=dontinline,java.${name}::*`
      ),
      '-XX:-UseBMI1Instructions',
      '-XX:-UseCountLeadingZerosInstruction',
      '-XX:-UseCountTrailingZerosInstruction'
    ],
    // The others copy between raw addresses, which are laid out for the wider array header.
    untranslated: ['caught', 'cloned', 'shifted', 'joined', 'equalArrays']
  }
]

async function tool(name: string, ...args: string[]) {
  const home = process.env.LIRSCOPE_JDK11
  if (!home) throw new Error('Set LIRSCOPE_JDK11 to the folder of a JDK 11 that has the Graal compiler.')
  return (await promisify(execFile)(join(home, 'bin', name), args, { maxBuffer: 2 ** 28 })).stdout
}

describe.each(VMS)('$name', ({ flags, untranslated }) => {
  let dumps: Awaited<ReturnType<typeof openDumps>>
  let printed: string[]

  beforeAll(async () => {
    const folder = mkdtempSync(join(tmpdir(), 'lirscope-lift-'))
    const dumpPath = join(folder, 'dumps')
    await tool('javac', '-d', folder, ...SOURCES)
    printed = (
      await tool('java', ...FLAGS, ...flags, `-Dgraal.DumpPath=${dumpPath}`, '-cp', folder, 'demo.Driver')
    ).split('\n')
    dumps = await openDumps(dumpPath)
    return () => rmSync(folder, { recursive: true })
  }, 900_000)

  test.each(KERNELS)('%s gives what the JVM gives', async (kernel) => {
    const { text, coverage } = await dumps.lift(`Kernels.${kernel}(`)
    const lines = printed.filter((line) => line.startsWith(`; run: ${kernel}(`))
    expect(lines.length).toBeGreaterThan(0)
    const gaps = coverage.untranslated.map(({ name, reason }) => `${name} ${reason}`)
    if (untranslated.includes(kernel)) expect(gaps).not.toEqual([])

    for (const executor of EXECUTORS) {
      const runs = await runLines(text, lines, executor)
      const differing = runs.filter(({ expectation, trap }) => (expectation ? !expectation.met : trap))
      const excused = differing.filter(({ trap }) => trap?.kind.startsWith('deoptimise at bci '))
      const unfinished = differing.filter(
        ({ trap }) => untranslated.includes(kernel) && gaps.includes(trap?.kind ?? '')
      )
      expect(differing.filter((run) => !excused.includes(run) && !unfinished.includes(run))).toEqual([])
      // The calls are drawn like those that Graal's profile saw, so few can take a pruned path.
      expect(excused.length).toBeLessThanOrEqual(lines.length / 10)
      // Where Java throws, a crash is no agreement.
      expect(runs.map(({ trap }) => trap?.kind)).not.toContain('wild-pointer')
    }
  })
})
