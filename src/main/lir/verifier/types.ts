import { append } from '../../model/collections'
import { isFloat, TYPES } from '../arithmetic'
import type { Op, Operand, Signature, Type } from '../ir'
import { OPS } from '../ops'
import { OF_POINTER } from '../syntax/op-syntax'
import { NEVER, type Draft } from '../syntax/draft'
import { alternatives, quote } from '../syntax/faults'
import { fitInteger, fitLiteral, suits, withArticle } from '../syntax/literals'

// Every op has a list of signatures, the preferred one first. Checking it picks the first that suits its registers,
// its literals and whatever is known of its result; that one gives the literals their types, and a new result its own.

export function checkTypes(draft: Draft): void {
  const { ops, knowledge, firstDefinitions, registers } = draft
  for (const register of registers) if (firstDefinitions[register.id] === NEVER) draft.settle(register, null)

  const deferred: number[] = []
  for (let index = 0; index < ops.length; index++) {
    const { result } = ops[index]
    const resultIsReady = result === null || knowledge[result.id] !== 'unknown' || firstDefinitions[result.id] === index
    if (resultIsReady && !hasUnknownInput(draft, ops[index])) checkOp(draft, index)
    else deferred.push(index)
  }
  if (deferred.length === 0) return
  inferAhead(draft, deferred)
  for (const index of deferred) checkOp(draft, index)
}

function isUnknown({ knowledge }: Draft, operand: Operand): boolean {
  return operand.kind === 'register' && knowledge[operand.id] === 'unknown'
}

function hasUnknownInput(draft: Draft, { inputs }: Op): boolean {
  for (let index = 0; index < inputs.length; index++) if (isUnknown(draft, inputs[index])) return true
  return false
}

function accepts({ knowledge }: Draft, operand: Operand, type: Type | null): boolean {
  if (operand.kind === 'constant') return type !== null && suits(operand, type)
  return operand.type === type || (operand.kind === 'register' && knowledge[operand.id] !== 'known')
}

function acceptsInputs(draft: Draft, { inputs }: Op, { parameters }: Signature): boolean {
  if (inputs.length !== parameters.length) return false
  for (let index = 0; index < inputs.length; index++)
    if (!accepts(draft, inputs[index], parameters[index])) return false
  return true
}

function signaturesOf(draft: Draft, index: number): readonly Signature[] | null {
  const signatures = draft.signatures[index]
  if (signatures !== OF_POINTER) return signatures
  const { inputs, result } = draft.ops[index]
  if (result && draft.knowledge[result.id] === 'unknown') {
    const example = quote(`${result.name}: i64 = icall`)
    draft.scanner.faults.add(
      draft.tokenOf(index),
      `A pointer does not say what it returns. Write the type, as in ${example}.`
    )
    draft.settle(result, null)
  }
  return [{ parameters: inputs.map(({ type }, place) => (place === 0 ? 'i64' : type)), result: result?.type ?? null }]
}

function checkOp(draft: Draft, index: number): void {
  const op = draft.ops[index]
  const { result, inputs } = op
  const signatures = signaturesOf(draft, index)
  let chosen: Signature | null = null
  for (let place = 0; signatures !== null && chosen === null && place < signatures.length; place++) {
    const signature = signatures[place]
    if (acceptsInputs(draft, op, signature) && (result === null || accepts(draft, result, signature.result)))
      chosen = signature
  }
  if (signatures !== null && chosen === null) explainMismatch(draft, index, signatures)
  else if (chosen !== null && (result === null) !== (chosen.result === null)) explainResult(draft, index)

  let isSure = chosen !== null
  for (let place = 0; place < inputs.length; place++) {
    const input = inputs[place]
    if (input.kind === 'register' && draft.knowledge[input.id] === 'lost' && signatures?.length !== 1) isSure = false
  }
  if (result !== null && draft.knowledge[result.id] === 'unknown') draft.settle(result, isSure ? chosen!.result : null)
  if (!isSure) return
  for (let place = 0; place < inputs.length; place++) {
    const input = inputs[place]
    if (input.kind === 'constant')
      fitLiteral(input, chosen!.parameters[place], draft.scanner, draft.placeOf(index, place))
  }
  if (op.keys.length > 0) fitKeys(draft, index)
}

function fitKeys(draft: Draft, index: number): void {
  const op = draft.ops[index]
  const { type } = op.inputs[0]
  const seen = new Set<string>()
  op.keys = op.keys.map((written, place) => {
    const key = fitInteger(written, type)
    const fault =
      key === null ? `does not fit ${withArticle(type)}` : seen.has(String(key)) ? 'has a case already' : null
    if (fault) {
      const token = draft.tokenOf(index, 1 + place)
      draft.scanner.faults.add(token, `The key ${quote(token.name)} ${fault}.`)
    }
    seen.add(String(key))
    return key ?? written
  })
}

/**
 * Types the registers that are read, in the text, before their first definition. Where first definitions wait for each
 * other, as `i = add i, 1` does for itself, a later definition decides.
 */
function inferAhead(draft: Draft, deferred: readonly number[]): void {
  const { ops, firstDefinitions } = draft
  const readers = new Map<Operand, number[]>()
  const firsts: number[] = []
  const laters: number[] = []
  const enqueue = (index: number): unknown =>
    (firstDefinitions[ops[index].result!.id] === index ? firsts : laters).push(index)
  const definitions = deferred.filter((index) => ops[index].result && isUnknown(draft, ops[index].result))
  for (const index of definitions.toReversed()) {
    enqueue(index)
    for (const input of ops[index].inputs) {
      if (isUnknown(draft, input)) append(readers, input, index)
    }
  }

  // `x = move 0` would suit many types, so it is asked last.
  const guesses: number[] = []
  for (let nextGuess = 0; firsts.length + laters.length > 0 || nextGuess < guesses.length;) {
    const isGuess = firsts.length + laters.length === 0
    const index = firsts.pop() ?? laters.pop() ?? guesses[nextGuess++]
    const result = ops[index].result!
    if (!isUnknown(draft, result)) continue
    const first = firstDefinitions[result.id]
    const types = resultTypes(draft, index)
    if (types === null) continue
    if (index !== first && types.length > 1 && !isGuess) {
      guesses.push(index)
      continue
    }
    const possible = draft.signatures[first]?.filter((signature) => acceptsInputs(draft, ops[first], signature)) ?? []
    draft.settle(
      result,
      types.find((type) => possible.some((signature) => signature.result === type)) ?? types[0] ?? null
    )
    readers.get(result)?.forEach(enqueue)
  }

  // What is left reads only itself. The check for unset registers explains that, wherever control can reach.
  for (const index of definitions) if (isUnknown(draft, ops[index].result!)) draft.settle(ops[index].result!, 'i64')
}

/** What an op can give, the preferred type first, or null if that depends on an input whose type is still unknown. */
function resultTypes(draft: Draft, index: number): (Type | null)[] | null {
  const op = draft.ops[index]
  const signatures = signaturesOf(draft, index) ?? []
  const suitable = signatures.filter((signature) => acceptsInputs(draft, op, signature))
  if (
    suitable.length > 1 &&
    op.inputs.some((input) => input.kind === 'register' && draft.knowledge[input.id] === 'lost')
  )
    return []
  const preferred = new Map<string, Type | null>()
  for (const { parameters, result } of suitable.toReversed()) {
    preferred.set(parameters.filter((_, place) => isUnknown(draft, op.inputs[place])).join(), result)
  }
  return new Set(preferred.values()).size > 1 ? null : [...new Set(suitable.map(({ result }) => result))]
}

function subjectOf({ name, condition, symbol, element }: Op): string {
  return quote(
    name === 'call' || name === 'vcall' || name === 'expand'
      ? symbol
      : `${name} ${condition ?? (symbol || element) ?? ''}`.trim()
  )
}

function explainResult(draft: Draft, index: number): void {
  const op = draft.ops[index]
  if (op.result)
    draft.scanner.faults.add(
      draft.tokenOf(index),
      `${subjectOf(op)} gives no value to put in ${quote(op.result.name)}.`
    )
  else if (OPS[op.name].group !== 'Calls') {
    draft.scanner.faults.add(
      draft.tokenOf(index),
      `${subjectOf(op)} needs a register for its result: ${quote(`d = ${op.name} …`)}.`
    )
  }
}

/** Narrows the signatures by the registers and then by the literals, and blames the operand that leaves none. */
function explainMismatch(draft: Draft, index: number, signatures: readonly Signature[]): void {
  const op = draft.ops[index]
  const { faults } = draft.scanner
  const wanted = (types: (Type | null)[]): string =>
    withArticle(alternatives(TYPES.filter((type) => types.includes(type))))
  let left = signatures.filter(({ parameters }) => parameters.length === op.inputs.length)
  const literalsLast = [...op.inputs.entries()].sort(
    ([, a], [, b]) => Number(a.kind === 'constant') - Number(b.kind === 'constant')
  )
  for (const [place, input] of literalsLast) {
    const types = left.map(({ parameters }) => parameters[place])
    if (!types.some((type) => accepts(draft, input, type))) {
      const token = draft.tokenOf(index, place)
      const found = input.kind === 'constant' ? LITERAL_SORTS[input.type] : withArticle(input.type)
      faults.add(
        token,
        `${subjectOf(op)} needs ${wanted(types)} here, but ${quote(token.name)} is ${found}.${adviceFor(input, types[0])}`
      )
      return
    }
    left = left.filter(({ parameters }) => accepts(draft, input, parameters[place]))
  }
  if (left[0].result === null) return explainResult(draft, index)
  const { name, type } = op.result!
  const gives = wanted(left.map(({ result }) => result))
  const advice = 'A register has one type, that of its first definition unless one is written.'
  faults.add(
    draft.tokenOf(index),
    `${subjectOf(op)} gives ${gives} here, but ${quote(name)} is ${withArticle(type)}. ${advice}`
  )
}

const LITERAL_SORTS: Partial<Record<Type, string>> = { i64: 'an integer', f64: 'a float', ref: 'a ref' }

function adviceFor({ kind, type: from }: Operand, to: Type): string {
  if (kind === 'constant') return to === 'ref' ? ' The only literal ref is `null`.' : ''
  if (from === 'ref' || to === 'ref') return from === 'i64' || to === 'i64' ? ' Convert it with `bitcast`.' : ''
  if (isFloat(from) || isFloat(to))
    return ` Convert it with \`${isFloat(from) ? 'f' : 'i'}2${isFloat(to) ? 'f' : 'i'}\`.`
  return from === 'i32' ? ' Widen it with `sext` or `zext`.' : ' Narrow it with `trunc`.'
}
