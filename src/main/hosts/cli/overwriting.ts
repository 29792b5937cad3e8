import { realpath, stat } from 'node:fs/promises'
import { extname } from 'node:path'
import { UserError } from '../../model/problem'
import { formatOf } from '../../reports/formats'
import { isInside } from '../../workspace/is-inside'
import type { OutputFlags } from './options'
import { formatIn } from './printing'

/** Throws a `UserError` if the output is one of the inputs, or LIR or a dump inside one. An earlier report may go. */
export async function refuseToOverwrite(inputs: readonly string[], flags: OutputFlags): Promise<void> {
  const { output } = flags
  if (output === undefined) return
  const [target, ...sources] = await Promise.all([output, ...inputs].map((path) => realpath(path).catch(() => null)))
  if (!target || !(await stat(target)).isFile()) return
  const isAmongInputs = sources.some((source) => source && isInside(target, source))
  if (sources.includes(target) || (isAmongInputs && (await wouldBeRead(target, flags)))) {
    throw new UserError(`${output} is also an input. Write to another file.`)
  }
}

async function wouldBeRead(file: string, flags: OutputFlags): Promise<boolean> {
  if (extname(file).toLowerCase() === '.lir') return true
  const { readContents } = await import('../../importers')
  const { compilations, tables, profiles, counters } = await readContents(file)
  // A VM's layout reads back as a dump, so an earlier report in one cannot be told from the VM's own.
  const mayBeOurs = formatOf(formatIn(flags)).isLayout
  return compilations.length + (mayBeOurs ? 0 : tables.length + profiles.length + counters.length) > 0
}
