import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, closeSync, mkdirSync, openSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { DumpIndex } from '../../src/main/workspace/dumps/dump-index'
import { codeRecord, folderWith } from '../support/dumps'

const CORPUS = join(import.meta.dirname, '../../../shared/corpus')
const PIECES = 30

/** It stops for input half way, so that the log can be seen while it grows. */
const PROGRAM = `
public class Live {
  static int twice(int x) { return 2 * x; }
  static long twice(long x) { return 2 * x; }

  public static void main(String[] args) throws Exception {
    long sum = 0;
    for (int i = 0; i < 20000; i++) sum += twice(i);
    System.in.read();
    for (long i = 0; i < 20000; i++) sum += twice(i);
    System.out.println(sum);
  }
}`

const FLAGS = [
  ...['-XX:+UnlockDiagnosticVMOptions', '-XX:+PrintAssembly', '-XX:+PrintMethodData', '-Xbatch'],
  ...['-XX:CompileCommand=quiet', '-XX:CompileCommand=compileonly,Live::twice']
]

const soon = <Value>(read: () => Value) => expect.poll(read, { timeout: 50_000 })

async function watch(folder: string) {
  const index = new DumpIndex({ watch: true })
  onTestFinished(() => index.close())
  await index.add(folder)
  return index
}

test('a real JVM writes into a watched folder, twice', async () => {
  const classes = folderWith({ 'Live.java': PROGRAM })
  execFileSync('javac', ['Live.java'], { cwd: classes })
  const folder = join(folderWith(), 'dumps')
  const log = join(folder, 'run.log')
  const index = await watch(folder)
  const twice = () => index.survey().methods.filter(({ method }) => method.member === 'twice')
  const states = () => twice().map(({ method, profileMatch }) => `${method.name} ${profileMatch}`)
  mkdirSync(folder)

  const keys = []
  for (let run = 0; run < 2; run++) {
    const output = openSync(log, 'w')
    const java = spawn('java', [...FLAGS, '-cp', classes, 'Live'], { stdio: ['pipe', output, 'ignore'] })
    onTestFinished(() => void java.kill())
    closeSync(output)
    await soon(states).toEqual(['Live.twice(int) none'])
    java.stdin?.end()
    await once(java, 'exit')
    await soon(states).toEqual(['Live.twice(int) exact', 'Live.twice(long) exact'])
    const printed = readFileSync(log, 'utf8').match(/^Compiled method .* Live::twice /gm)
    expect(twice().flatMap((entry) => entry.compilations)).toHaveLength(printed!.length)
    expect(index.survey().problems).toEqual([])
    keys.push(twice().map(({ key }) => key))
  }
  expect(keys[1]).toEqual(keys[0])
})

test.each([
  'hotspot17/before.log',
  'hotspot25/log-compilation.xml',
  'graal11/before/method-data.log',
  'graal11/counters/before.txt',
  'graal11/counters/before.csv',
  'graal11/counters/snippets.txt',
  'dart3/before/jit-disassembly.txt',
  'dart3/before/aot-stats.txt',
  'dart3/before/aot-sizes.json'
])('%s, written in pieces, raises no alarm and ends as if read at once', async (name) => {
  const whole = readFileSync(join(CORPUS, name))
  const cuts = fc.sample(fc.noBias(fc.nat(whole.length)), { seed: 4, numRuns: PIECES }).sort((a, b) => a - b)
  const folder = folderWith()
  const [growing, atOnce] = [new DumpIndex(), new DumpIndex()]
  await growing.add(folder)
  for (const [piece, end] of [...cuts, whole.length].entries()) {
    appendFileSync(join(folder, 'dump'), whole.subarray(cuts[piece - 1] ?? 0, end))
    await growing.refresh()
    const damage = growing.survey().problems.filter(({ line }) => line !== null)
    expect(damage, `after ${end} bytes`).toEqual([])
  }
  await atOnce.add(folder)
  expect(atOnce.survey().files).toHaveLength(1)
  expect(growing.survey()).toEqual(atOnce.survey())
})

test('no file of a burst of 5,000 is missed', async () => {
  const folder = folderWith()
  const index = await watch(folder)
  let methods = 0
  index.on('change', () => (methods = index.survey().methods.length))
  for (let file = 0; file < 5000; file++) writeFileSync(join(folder, `${file}.log`), codeRecord(`method${file}`))
  await soon(() => methods).toBe(5000)
})
