import type { Op, Operand, Reference } from '../ir'
import type { Declarations } from '../verifier/declarations'
import type { Draft } from './draft'
import { quote } from './faults'
import { readFunctionName } from './headers'
import { atNumber, constant, LITERAL_NAMES, namedLiteral, readInteger, readNumber } from './literals'
import { tokenAt, type Scanner } from './scanner'

const ASSIGNED_LITERAL_NAME = new RegExp(`^[ \\t]*(${LITERAL_NAMES.join('|')})[ \\t]*(?::[ \\t]*\\w+[ \\t]*)?=`, 'gm')

/** One term of an address. */
interface Term {
  operand: Operand
  scale: number | null
  start: number
}

/** Reads the inputs of one op after another. */
export class OperandReader {
  private readonly scanner: Scanner
  private readonly inputs: Operand[] = []
  private registersNamedAsLiterals: Set<string> | null = null
  count = 0

  constructor(
    private readonly draft: Draft,
    private readonly declarations: Declarations
  ) {
    this.scanner = draft.scanner
  }

  add(operand: Operand, start: number): void {
    this.inputs[this.count++] = operand
    this.draft.places.push(start)
  }

  /** The inputs since the last call. */
  take(): Operand[] {
    const { inputs, count } = this
    this.count = 0
    return count === 2 ? [inputs[0], inputs[1]] : inputs.slice(0, count)
  }

  readInput(): void {
    const start = this.scanner.position
    this.add(this.readValue(), start)
  }

  private readValue(): Operand {
    const { scanner, draft } = this
    const name = scanner.acceptName()
    if (name === '') {
      if (atNumber(scanner)) return readNumber(scanner)
      return scanner.accept('&') ? this.readReference() : scanner.expected('a value')
    }
    const operand = draft.registersByName.get(name) ?? this.literalNamed(name) ?? draft.addRegister(name)
    if (operand.kind === 'register') scanner.mention('register', name)
    return operand
  }

  /** No word is reserved, so `null` is a register in a function that sets one of that name, even further down. */
  private literalNamed(name: string): Operand | null {
    const literal = namedLiteral(name)
    if (!literal) return null
    this.registersNamedAsLiterals ??= new Set(
      Array.from(this.scanner.text.matchAll(ASSIGNED_LITERAL_NAME), ([, word]) => word)
    )
    return this.registersNamedAsLiterals.has(name) ? null : literal
  }

  private readReference(): Reference {
    const { scanner } = this
    const { functions, classes, globals, snippets } = this.declarations
    if (scanner.atLineEnd()) scanner.expected('a function, class or global')
    const written = readFunctionName(scanner, false)
    const { name } = written
    const of = classes.has(name) ? 'class' : functions.has(name) ? 'function' : 'global'
    if (!written.owner) scanner.mention(of, name)
    const meanings = Number(classes.has(name)) + Number(functions.has(name)) + Number(globals.has(name))
    if (meanings > 1)
      scanner.faults.add(written, `${quote(name)} names more than one function, class or global. Rename one.`)
    else if (meanings === 0 && snippets.has(name)) scanner.faults.add(written, 'A snippet has no address.')
    else if (meanings === 0)
      scanner.faults.unknown(written, 'function, class or global', name, keysOf(functions, classes, globals))
    return { kind: 'reference', type: 'i64', name, of }
  }

  /** Reads `[base + index*scale + displacement]`, in any order, and returns the base and any index. */
  readAddress(op: Op): Term[] {
    const { scanner } = this
    const start = scanner.position
    scanner.expect('[')
    const terms: Term[] = []
    let literal: Term | null = null
    let displacement = 0n
    for (
      let negative = false, more = true;
      more;
      negative = scanner.accept('-'), more = negative || scanner.accept('+')
    ) {
      const term = this.readTerm()
      const { operand } = term
      if (term.scale === null && operand.kind === 'constant' && operand.type === 'i64') {
        if (!literal && !negative) literal = term
        displacement += negative ? -(operand.value as bigint) : (operand.value as bigint)
      } else if (negative)
        scanner.fail('Only an integer literal can be subtracted in an address.', tokenAt(scanner.text, term.start))
      else terms.push(term)
    }
    if (!scanner.accept(']')) scanner.expected('`+`, `-` or `]`')
    const whole = { start, end: scanner.end }

    if (terms.every((term) => term.scale !== null) && literal?.operand.kind === 'constant') {
      displacement -= literal.operand.value as bigint
      terms.unshift(literal)
    }
    if (terms.length === 1 && BigInt.asIntN(32, displacement) !== displacement) {
      terms.push({ operand: constant('i64', displacement), scale: 1, start: literal?.start ?? start })
      displacement = 0n
    }
    if (terms.length === 2 && terms[0].scale !== null) terms.reverse()
    if (terms.length === 0 || terms[0].scale !== null)
      scanner.fail('An address needs a base, which has no scale.', whole)
    if (terms.length > 2) scanner.fail('An address has a base and at most one index: [base + index*4 + 16].', whole)
    if (BigInt.asIntN(32, displacement) !== displacement)
      scanner.fail('Beside an index, the displacement must fit an i32.', whole)
    op.scale = terms[1]?.scale ?? 1
    op.displacement = Number(displacement)
    return terms
  }

  private readTerm(): Term {
    const { scanner } = this
    let start = scanner.position
    let operand = this.readValue()
    if (!scanner.accept('*')) return { operand, scale: null, start }
    let scaleStart = scanner.position
    let scale: unknown
    if (operand.kind === 'constant' && !atNumber(scanner)) {
      ;[scale, scaleStart, start] = [operand.value, start, scaleStart]
      operand = this.readValue()
    } else scale = readInteger(scanner, 'a scale')
    if (scale !== 1n && scale !== 2n && scale !== 4n && scale !== 8n) {
      scanner.fail('A scale is 1, 2, 4 or 8.', tokenAt(scanner.text, scaleStart))
    }
    return { operand, scale: Number(scale), start }
  }
}

function* keysOf(...maps: ReadonlyMap<string, unknown>[]): Iterable<string> {
  for (const map of maps) yield* map.keys()
}
