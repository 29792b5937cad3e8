import { closest } from 'fastest-levenshtein'
import { UserError } from '../../model/problem'
import type { Survey } from '../../model/survey'

export function noSuchMethod({ methods }: Survey, text: string, place: string): UserError {
  const members = methods.map(({ method }) => (method.language === 'lir' ? method.name : method.member))
  const hint = members.length > 0 ? ` The nearest name is "${closest(text, members)}".` : ''
  return new UserError(`No method in ${place} matches "${text}".${hint}`)
}
