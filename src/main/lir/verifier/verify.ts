import type { Func } from '../ir'
import { BodyReader } from '../syntax/body'
import type { Draft } from '../syntax/draft'
import type { FuncHeader } from '../syntax/headers'
import type { Scanner } from '../syntax/scanner'
import type { Declarations } from './declarations'
import { checkTypes } from './types'
import { checkUnset } from './unset'

/** Reads and checks a body. Its errors go to the scanner, and the draft holds whatever could be understood. */
export function verifyBody(scanner: Scanner, header: FuncHeader, declarations: Declarations): Draft {
  const draft = new BodyReader(scanner, header, declarations).read()
  checkTypes(draft)
  checkUnset(draft, header.allParameters)
  return draft
}

/** Sound only if neither the header nor the body had an error. */
export function funcOf({ kind, name, signature }: FuncHeader, { registers, blocks }: Draft): Func {
  return { kind, name, signature: signature!, registers, blocks }
}
