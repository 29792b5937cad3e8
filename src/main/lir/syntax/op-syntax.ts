import { typeOfElement } from '../arithmetic'
import type { Op, Signature, Type } from '../ir'
import { CONDITIONS, OPS, type OpDefinition, type OpName } from '../ops'

/** A row of `OPS` in one shape, with its signatures by element type or condition as they are first needed. */
export class Syntax {
  readonly form: OpDefinition['form']
  readonly typing: OpDefinition['typing']
  readonly terminates: boolean
  private readonly signatures = new Map<string | null, Signature[]>()

  constructor(readonly name: OpName) {
    this.form = OPS[name].form
    this.typing = OPS[name].typing
    this.terminates = OPS[name].terminates ?? false
  }

  signaturesFor({ condition, element }: Op, typing: (type: Type) => Signature[]): Signature[] {
    let found = this.signatures.get(condition ?? element)
    if (!found) {
      found = typing(typeOfElement(element ?? 'ref'))
      if (condition) found = found.filter(({ parameters }) => CONDITIONS[condition].types.includes(parameters[0]))
      this.signatures.set(condition ?? element, found)
    }
    return found
  }
}

export const SYNTAX = new Map(Object.keys(OPS).map((name) => [name, new Syntax(name as OpName)]))

/** The signatures of an `icall` follow from its operands, so the verifier makes them. */
export const OF_POINTER: readonly Signature[] = []
