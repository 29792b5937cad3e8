import { lift } from '../lift/lift'
import { UserError } from '../model/problem'
import { Subjects, TARGET } from './inspection/subject'
import { defineService, procedure } from './service'

export const liftService = defineService(({ sources }) => ({
  /** The LIR of the compilation that is shown, for a new document. */
  text: procedure([TARGET], async (target) => {
    const { source, entry, compilation } = new Subjects(sources).find(target) ?? {}
    if (!source || !entry || !compilation) throw new UserError('That compilation is no longer in the dumps.')
    const { name, text, warnings } = await lift(source, entry, compilation)
    return { name, text, warnings }
  })
}))
