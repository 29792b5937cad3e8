import { readFile, stat } from 'node:fs/promises'
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js'
import { join } from '../../analysis/join'
import type { Assembler } from '../../engine/assembler'
import type { Assembly, Described } from '../../engine/assembly'
import { UserError, type Problem } from '../../model/problem'
import type { Source } from '../../model/survey'
import { attempt } from '../failures'

const MAX_TEXT_BYTES = 64 * 2 ** 20

export type AssemblyOptions = Parameters<Assembler['assemble']>[2]

export interface Assembled {
  /** Null if the text has errors. */
  assembly: Assembly | null
  problems: Problem[]
}

/** A LIR file or a list of patches. */
export function readText(file: string): Promise<string> {
  return attempt(`read ${file}`, async () => {
    if ((await stat(file)).size > MAX_TEXT_BYTES) {
      throw new UserError(`${file} is larger than the limit of ${MAX_TEXT_BYTES / 2 ** 20} MiB.`)
    }
    return legacyHookDecode(await readFile(file))
  })
}

/** The engine is loaded only here, so that a report on dumps does not wait for it. */
export async function assembleFile(file: string, options: AssemblyOptions = {}): Promise<Assembled> {
  const [text, { Assembler }] = await Promise.all([readText(file), import('../../engine/assembler')])
  return new Assembler().assemble(file, text, options)
}

export function sourceOf(described: Described, problems: readonly Problem[]): Source {
  const survey = join([described.contents])
  survey.problems = [...new Set([...problems, ...survey.problems])]
  return { survey: () => survey, detail: async ({ method }) => described.detail(method.name) }
}
