import { typeOfElement } from '../arithmetic'
import type { Op, Signature, Type } from '../ir'
import { CONDITIONS, OPS, type Condition, type OpDefinition, type OpName } from '../ops'

/** A row of `OPS` in one shape, with its signatures by element type or condition as they are first needed. */
export class Syntax {
  readonly form: OpDefinition['form']
  readonly typing: OpDefinition['typing']
  readonly terminates: boolean
  private plainSignatures: Signature[] | null = null
  private readonly signatures = new Map<string | null, Signature[]>()

  constructor(readonly name: OpName) {
    this.form = OPS[name].form
    this.typing = OPS[name].typing
    this.terminates = OPS[name].terminates ?? false
  }

  signaturesFor({ condition, element }: Op, typing: (type: Type) => Signature[]): Signature[] {
    if (condition === null && element === null) return (this.plainSignatures ??= typing('ref'))
    let found = this.signatures.get(condition ?? element)
    if (!found) {
      found = suitingCondition(typing(typeOfElement(element ?? 'ref')), condition)
      this.signatures.set(condition ?? element, found)
    }
    return found
  }
}

function suitingCondition(signatures: Signature[], condition: Condition | null): Signature[] {
  return signatures.filter(({ parameters }) => !condition || CONDITIONS[condition].types.includes(parameters[0]))
}

export const SYNTAX = new Map(Object.keys(OPS).map((name) => [name, new Syntax(name as OpName)]))

/** The signatures of an `icall` follow from its operands, so the verifier makes them. */
export const OF_POINTER: readonly Signature[] = []
