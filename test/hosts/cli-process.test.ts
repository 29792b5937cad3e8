import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import {
  closeSync,
  copyFileSync,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync
} from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { pathToFileURL } from 'node:url'
import { beforeAll, expect, onTestFinished, test } from 'vitest'
import { bundle } from '../support/bundle.ts'
import { folderWith } from '../support/dumps.ts'

const REPORT = ['report', 'resources/sample-dump', '--format', 'json']
let cli: string

beforeAll(async () => {
  cli = await bundle('src/main/cli.ts')
})

function start(args: string[], stdout: 'pipe' | number = 'pipe') {
  const child = spawn(process.execPath, [cli, ...args], { stdio: ['ignore', stdout, 'pipe'] })
  onTestFinished(() => void child.kill())
  const ended = Promise.all([once(child, 'exit'), text(child.stderr!)]).then(([[status], stderr]) => ({
    status,
    stderr
  }))
  return { child, ended }
}

test('a closed pipe is a quiet exit', async () => {
  const { child, ended } = start(REPORT)
  child.stdout!.destroy()
  expect(await ended).toEqual({ status: 0, stderr: '' })
})

/** The addresses of the modules that a command imports. */
function modulesOf(args: string[]) {
  const folder = folderWith({
    'register.mjs': "import { register } from 'node:module'\nregister('./hooks.mjs', import.meta.url)",
    'hooks.mjs': `import { appendFileSync } from 'node:fs'
      export function load(url, context, next) {
        appendFileSync(new URL('loaded', import.meta.url), url + '\\n')
        return next(url, context)
      }`
  })
  const register = pathToFileURL(join(folder, 'register.mjs')).href
  expect(spawnSync(process.execPath, ['--import', register, cli, ...args]).status).toBe(0)
  return readFileSync(join(folder, 'loaded'), 'utf8').split('\n')
}

test.each([
  ['report resources/examples/gcd.lir', false],
  ['report resources/examples/gcd.lir --format json', false],
  ['run resources/examples/gcd.lir --format json', false],
  ['asm resources/examples/gcd.lir', false],
  ['report resources/sample-dump', true]
])('%s loads only what it needs', (command, readsDumps) => {
  const modules = modulesOf(command.split(' '))
  const loads = (pattern: RegExp) => modules.some((url) => pattern.test(url))
  expect(modules.filter((url) => /\/(?:zod|echarts|chokidar|koffi|piscina|ws)\//.test(url))).toEqual([])
  expect([loads(/\/importers-/), loads(/\/assembler-/)]).toEqual([readsDumps, !readsDumps])
})

test('-o /dev/stdout appends where standard output does', async () => {
  const file = join(folderWith({ log: 'earlier\n' }), 'log')
  const descriptor = openSync(file, 'a')
  await start([...REPORT, '-o', '/dev/stdout'], descriptor).ended.finally(() => closeSync(descriptor))
  expect(readFileSync(file, 'utf8')).toMatch(/^earlier\n\{\n {2}"schemaVersion": 1,/)
})

test('output that cannot be written is a plain message', async () => {
  // Where there is no device that is always full, a file that is open only for reading refuses the write.
  const descriptor = existsSync('/dev/full') ? openSync('/dev/full', 'w') : openSync('LICENSE', 'r')
  const ended = await start(REPORT, descriptor).ended.finally(() => closeSync(descriptor))
  expect(ended).toEqual({ status: 2, stderr: expect.stringMatching(/^Cannot write to standard output: [a-z ]+\.\n$/) })
})

test('a write that runs out of room leaves the earlier file whole', () => {
  const folder = folderWith({ 'report.json': 'earlier' })
  const file = join(folder, 'report.json')
  const limited = ['-c', 'ulimit -f 4; exec "$@"', 'sh', process.execPath, cli, ...REPORT, '-o', file]
  const { status, stderr } = spawnSync('sh', limited, { encoding: 'utf8' })
  expect({ status, stderr }).toEqual({ status: 2, stderr: `Cannot write ${file}: file too large.\n` })
  expect([readdirSync(folder), readFileSync(file, 'utf8')]).toEqual([['report.json'], 'earlier'])
})

test('--watch follows a folder from empty to empty, with its report inside it', async () => {
  const folder = folderWith()
  const output = join(folder, 'report.json')
  const { child, ended } = start(['report', folder, '--watch', '-o', output])
  const methods = () =>
    expect.poll(() => JSON.parse(readFileSync(output, 'utf8')).compilations.map(({ method }) => method), {
      timeout: 20_000
    })

  await methods().toEqual([])
  copyFileSync('test/fixtures/graal/gcd.cfg', join(folder, 'gcd.cfg'))
  await methods().toEqual(['demo.Workload.gcd(int, int)'])
  writeFileSync(join(folder, 'f.lir'), 'func f() {\nentry:\n  return\n}\n')
  await methods().toEqual(['demo.Workload.gcd(int, int)', 'f'])
  for (const name of ['gcd.cfg', 'f.lir']) rmSync(join(folder, name))
  await methods().toEqual([])

  child.kill('SIGINT')
  expect((await ended).stderr).toBe(`Wrote ${output}. Watching for changes; Ctrl+C stops.\n`)
  expect(readdirSync(folder)).toEqual(['report.json'])
})
