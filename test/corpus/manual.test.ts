import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { needsJava, samplesIn } from '../docs/manual.ts'
import { expectSampleToRun, readersFolder } from '../docs/shell.ts'
import { bundle } from '../support/bundle.ts'
import { lirscopeJson } from '../support/command-line.ts'

const WORKLOAD = join(import.meta.dirname, '../../../shared/corpus/programs/java/before/Workload.java')

test.each(samplesIn('sh').filter(needsJava))(
  'the flags at $place make a JVM write code and profiles that join',
  async (sample) => {
    const folder = readersFolder()
    execFileSync('javac', ['-d', 'classes', WORKLOAD], { cwd: folder })
    await expectSampleToRun(sample, await bundle('src/main/cli.ts'), folder)

    const log = /(?:LogFile=|> ?)(\S+)/.exec(sample.text)![1]
    const { compilations } = await lirscopeJson('report', join(folder, log), '--method', 'Workload.mega')
    expect(compilations).toContainEqual(expect.objectContaining({ code: expect.any(String), profile: 0 }))
  },
  300_000
)
