import { bitsOf } from '../lir/arithmetic'
import type { Constant, Type } from '../lir/ir'

/** One of Graal's registers or slots, or a temporary. It is not yet a virtual register: it holds several in turn. */
export interface Variable {
  kind: 'variable'
  name: string
  type: Type
}

export type Value = Variable | Constant

export interface Label {
  kind: 'label'
  name: string
}

/** The text of an op after its `=`. */
export type Code = (string | Value | Label)[]

/** What the head of the lifted function has to tell of an op. */
export interface Remark {
  kind: 'pruned' | 'implicit' | 'untranslated' | 'layout'
  text: string
}

/** One line of the lifted function. Without code it is a comment. */
export interface Draft {
  results: Variable[]
  code: Code
  /** Whether it stays even if no op reads its results. */
  hasEffect: boolean
  /** It stays only if none of these does. */
  standsInFor?: Draft[]
  comment?: string
  remark?: Remark
  /** The function or helper that it names. */
  needs?: string
  /** Set for an op that has no translation. Its code then only lists its inputs. */
  untranslated?: { name: string; reason: string }
}

/** Its last draft is its terminator. */
export interface DraftBlock {
  name: string
  drafts: Draft[]
}

/** Writes `Code` as it will read. A list is joined by commas. */
export function code(texts: TemplateStringsArray, ...parts: (Code[number] | Code[])[]): Code {
  return texts.flatMap((text, index): Code => {
    const part = parts[index] ?? ''
    return [text, ...(Array.isArray(part) ? part.flatMap((each, at) => (at > 0 ? [', ', ...each] : each)) : [part])]
  })
}

export function constant(type: Type, value: bigint | number): Constant {
  return { kind: 'constant', type, value }
}

export function label(name: string): Label {
  return { kind: 'label', name }
}

export function labelsOf({ drafts }: DraftBlock): Label[] {
  return drafts.at(-1)?.code.filter((part) => typeof part !== 'string' && part.kind === 'label') ?? []
}

export function trap(reason: string): Code {
  return [`trap "${reason.slice(0, 500).replace(/["\\]/g, "'")}"`]
}

export function isTrap({ code: [first] }: Draft): boolean {
  return typeof first === 'string' && first.startsWith('trap ')
}

/** The ops that read a register as another type, as x86-64 does: a 32-bit result has a zero upper half. */
export function conversionSteps(from: Type, to: Type): [op: string, type: Type][] {
  if (from === to) return []
  if (bitsOf(from) === bitsOf(to)) return [['bitcast', to]]
  const [source, op, target] =
    bitsOf(from) === 32 ? (['i32', 'zext', 'i64'] as const) : (['i64', 'trunc', 'i32'] as const)
  return [...conversionSteps(from, source), [op, target], ...conversionSteps(target, to)]
}
