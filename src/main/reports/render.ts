import { UserError } from '../model/problem'
import { formatOf, type FormatName } from './formats'
import type { Subject } from './report'
import type { FormatOptions } from './writer'

export async function render(
  subject: Subject,
  name: FormatName,
  options: FormatOptions = {}
): Promise<Iterable<string>> {
  const format = formatOf(name)
  if (format.isLayout && 'comparison' in subject) throw new UserError(`${format.title} cannot show a comparison.`)
  return (await format.load()).write(subject, options)
}
