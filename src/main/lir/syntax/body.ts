import type { Block, Op, Register, Signature } from '../ir'
import { CONDITIONS, type Condition } from '../ops'
import { printForm } from '../printer'
import type { Declarations } from '../verifier/declarations'
import { Draft, NEVER } from './draft'
import { counted, quote, type Span } from './faults'
import { ELEMENT_WORDS, TYPE_WORDS, type FuncHeader } from './headers'
import { Labels, newBlock } from './labels'
import { atNumber, constant, readInteger, withArticle } from './literals'
import { OF_POINTER, SYNTAX, type Syntax } from './op-syntax'
import { OperandReader } from './operands'
import { expectAbandoned, tokenAt, vocabulary, type Scanner } from './scanner'
import { SYMBOL_READERS } from './symbols'

const CONDITION_WORDS = vocabulary(Object.keys(CONDITIONS) as Condition[])

/** What assemblers and other IRs call an op, where the nearest spelling would mislead. */
const OTHER_NAMES = new Map(
  Object.entries({
    ret: 'return',
    br: 'branch',
    if: 'branch',
    goto: 'jump',
    const: 'move',
    copy: 'move',
    mod: 'rem',
    srem: 'rem',
    ashr: 'sar',
    lshr: 'shr',
    ushr: 'shr',
    sitofp: 'i2f',
    fptosi: 'f2i'
  })
)

const NONE: readonly never[] = []

/** Reads the lines of a function or snippet. An error costs its own line only. */
export class BodyReader {
  readonly draft: Draft
  private readonly operands: OperandReader
  private readonly labels: Labels
  private block: Block | null = null
  /** After a line that may have been a terminator, either a label or an op may follow. */
  private state: 'open' | 'ended' | 'unsure' = 'ended'
  private lineOffset = 0
  /** Of the line being read. */
  private op: Op | null = null
  private syntax: Syntax | null = null

  constructor(
    private readonly scanner: Scanner,
    private readonly header: FuncHeader,
    private readonly declarations: Declarations
  ) {
    this.draft = new Draft(scanner)
    this.operands = new OperandReader(this.draft, declarations)
    this.labels = new Labels(scanner)
  }

  read(): Draft {
    const { scanner, header, draft } = this
    for (const { name, type } of header.parameters) {
      const register = draft.addRegister(name)
      draft.settle(register, type)
      draft.firstDefinitions[register.id] = -1
    }
    this.lineOffset = scanner.text.slice(0, header.bodyStart).split('\n').length - 1
    scanner.moveTo(header.bodyStart)
    const isOneLine = !scanner.text.includes('\n', header.bodyStart)
    let closed = isOneLine && !scanner.atLineEnd()
    while (scanner.nextLine()) {
      this.lineOffset++
      if (scanner.atLineEnd() || scanner.at('{')) continue
      try {
        if (scanner.accept('}')) {
          closed = true
          scanner.expectLineEnd()
        } else while (!this.readLine());
      } catch (thrown) {
        expectAbandoned(thrown)
        closed ||= scanner.at('}')
        this.recover()
      }
    }
    this.endBlock()
    if (!closed) scanner.faults.add(header, `${quote(header.name)} has no closing \`}\`.`)
    else if (draft.blocks.length === 0 && !isOneLine)
      scanner.faults.add(header, `${quote(header.name)} needs at least one block.`)
    this.labels.reportUndefined()
    return draft
  }

  /** False if a label has been read and more follows it. */
  private readLine(): boolean {
    const { scanner } = this
    const start = scanner.position
    this.op = this.syntax = null
    let word = scanner.name('an op or a label')
    let result: Register | null = null
    if (scanner.at(':') || scanner.at('=')) {
      const span = { start, end: scanner.end }
      if (scanner.accept(':') && !this.atWrittenType()) return this.readLabel(word, span)
      result = this.define(word, span)
      word = ''
    } else if (this.state === 'ended' && scanner.atLineEnd() && !SYNTAX.has(word)) {
      scanner.faults.add(scanner, `A label ends with a colon: ${quote(`${word}:`)}.`)
      return this.readLabel(word, { start, end: scanner.end })
    }
    const op = this.startOp(result, start)
    if (result) {
      if (!scanner.at('=')) this.readWrittenType(result)
      scanner.expect('=')
      if (atNumber(scanner) || scanner.at('&')) this.adviseMove(tokenAt(scanner.text, scanner.position))
      word = scanner.name('an op')
    }
    scanner.mention('op', word)
    this.readOp(op, SYNTAX.get(word) ?? this.unknownOp(word, op))
    return true
  }

  /** After a colon: tells `i: i32 = move 0`, misspelled or not, from a label and what follows it. */
  private atWrittenType(): boolean {
    const { scanner } = this
    const start = scanner.position
    const word = scanner.acceptName()
    const isType = TYPE_WORDS.has(word) || (word !== '' && scanner.at('=') && this.state !== 'ended')
    scanner.moveTo(start)
    return isType
  }

  private readWrittenType(register: Register): void {
    const { scanner, draft } = this
    const type = scanner.word('type', TYPE_WORDS)
    if (draft.knowledge[register.id] === 'unknown') draft.settle(register, type)
    else if (type && type !== register.type && draft.knowledge[register.id] === 'known') {
      scanner.fail(`${quote(register.name)} is already ${withArticle(register.type)}, and a register has one type.`)
    }
  }

  private define(name: string, span: Span): Register {
    const { draft } = this
    const register = draft.registersByName.get(name) ?? draft.addRegister(name)
    const isFirst = draft.firstDefinitions[register.id] === NEVER
    if (isFirst) draft.firstDefinitions[register.id] = draft.ops.length
    this.scanner.mention('register', name, isFirst, null, span)
    return register
  }

  private readLabel(name: string, span: Span): boolean {
    const { scanner } = this
    const block = this.labels.define(name, span)
    this.startBlock(block)
    if (scanner.atLineEnd()) return true
    const start = scanner.position
    const word = scanner.acceptName()
    block.cold = word === 'cold' && !scanner.at('=')
    if (block.cold && scanner.atLineEnd()) return true
    if (scanner.atLineEnd() && !SYNTAX.has(word)) {
      scanner.faults.unknown(scanner, 'block attribute', word, ['cold'], 'Only `cold` may follow a label.')
      return true
    }
    if (!block.cold) scanner.moveTo(start)
    scanner.faults.add(
      tokenAt(scanner.text, scanner.position),
      'A label stands alone on its line. Put the op on the next one.'
    )
    return false
  }

  private startBlock(block: Block): void {
    this.endBlock()
    block.id = this.draft.blocks.push(block) - 1
    block.lineOffset = this.lineOffset
    this.block = block
    this.state = 'open'
  }

  private endBlock(): void {
    const { block, draft } = this
    if (!block || this.state !== 'open') return
    const span = block.ops.length > 0 ? draft.tokenOf(draft.ops.length - 1) : this.labels.spanOf(block)
    const name = block.label ? `Block ${quote(block.label)}` : 'This block'
    this.scanner.faults.add(span, `${name} must end with a terminator: jump, branch, switch, return or trap.`)
  }

  /** The op joins its block before it is read, so that it sets its result even if the rest has an error. */
  private startOp(result: Register | null, start: number): Op {
    const { draft, scanner, lineOffset } = this
    if (this.state === 'ended' || !this.block) {
      const cause = this.block ? 'The block has already ended with a terminator' : 'Every block starts with a label'
      scanner.faults.add(
        tokenAt(scanner.text, start),
        `${cause}. Put a label, such as \`${this.block ? 'next' : 'entry'}:\`, before this op.`
      )
      this.startBlock(newBlock(''))
    }
    const op: Op = {
      name: 'fence',
      result,
      inputs: NONE,
      targets: NONE,
      keys: NONE,
      condition: null,
      element: null,
      symbol: '',
      scale: 0,
      displacement: 0,
      lineOffset
    }
    this.block!.ops.push(op)
    draft.ops.push(op)
    draft.signatures.push(null)
    draft.firstPlaces.push(draft.places.push(start) - 1)
    return (this.op = op)
  }

  private readOp(op: Op, syntax: Syntax): void {
    const { scanner, operands, draft } = this
    const { form, typing } = syntax
    const nameStart = scanner.start
    this.syntax = syntax
    op.name = syntax.name
    let callee: Signature | null | undefined
    let address: ReturnType<OperandReader['readAddress']> | null = null
    for (const part of form) {
      if (part === 'value') operands.readInput()
      else if (part === ',') scanner.expect(',')
      else if (part === 'value?') {
        if (!scanner.atLineEnd() && !scanner.at('}')) operands.readInput()
      } else if (part === 'amount') {
        if (scanner.accept(',')) operands.readInput()
        else operands.add(constant('i64', 1n), nameStart)
      } else if (part === 'label')
        op.targets = op.targets.length === 0 ? [this.labels.read()] : [op.targets[0], this.labels.read()]
      else if (part === 'condition') op.condition = scanner.word('condition', CONDITION_WORDS) ?? scanner.abandon()
      else if (part === 'element')
        op.element = scanner.word('element', ELEMENT_WORDS, 'element type') ?? scanner.abandon()
      else if (part === 'address') address = operands.readAddress(op)
      else if (part === 'arguments') this.readArguments()
      else if (part === 'cases') this.readCases(op)
      else callee = SYMBOL_READERS[part](scanner, op, this.declarations)
    }
    if (address) for (const { operand, start } of address) operands.add(operand, start)
    op.inputs = operands.take()
    this.state = syntax.terminates ? 'ended' : 'open'
    if (scanner.at('}'))
      scanner.fail('Put the closing `}` on a line of its own.', tokenAt(scanner.text, scanner.position))
    scanner.expectLineEnd()

    let signatures: readonly Signature[] | null = null
    if (typeof typing === 'function') signatures = callee === null ? null : syntax.signaturesFor(op, typing)
    else if (typing === 'pointer') signatures = OF_POINTER
    else if (typing === 'return') signatures = this.signaturesOfReturn(op, nameStart)
    else if (callee && callee.parameters.length === op.inputs.length) signatures = [callee]
    else if (callee) {
      const message = `${quote(op.symbol)} takes ${counted(callee.parameters.length, 'argument')}, not ${op.inputs.length}.`
      scanner.faults.add(tokenAt(scanner.text, nameStart), message)
    }
    draft.signatures[draft.ops.length - 1] = signatures
  }

  private signaturesOfReturn(op: Op, start: number): Signature[] | null {
    const { scanner, header } = this
    if (!header.signature) return null
    const { result } = header.signature
    if (op.inputs.length === (result ? 1 : 0)) return [{ parameters: result ? [result] : [], result: null }]
    const cause = result ? `must return ${withArticle(result)}` : 'returns nothing, as its header has no `->`'
    scanner.faults.add(tokenAt(scanner.text, start), `${quote(header.name)} ${cause}.`)
    return null
  }

  private readArguments(): void {
    const { scanner } = this
    scanner.expect('(')
    if (scanner.accept(')')) return
    do this.operands.readInput()
    while (scanner.accept(','))
    if (!scanner.accept(')')) scanner.expected('`,` or `)`')
  }

  /** The places of the keys follow that of the input. */
  private readCases(op: Op): void {
    const { scanner } = this
    const [keys, targets] = [[] as bigint[], [...op.targets]]
    while (scanner.accept(',')) {
      this.draft.places.push(scanner.position)
      const key = readInteger(scanner, 'a key')
      scanner.expect(':')
      targets.push(this.labels.read())
      keys.push(key)
    }
    op.keys = keys
    op.targets = targets
  }

  private adviseMove(value: Span & { name: string }): never {
    this.scanner.fail(`An op is missing. To copy a value, write ${quote(`move ${value.name}`)}.`, value)
  }

  private unknownOp(word: string, op: Op): never {
    const { scanner } = this
    const isValue = word === 'null' || this.draft.registersByName.has(word)
    if (op.result && isValue && scanner.atLineEnd()) this.adviseMove(tokenAt(scanner.text, scanner.start))
    if (scanner.at('(') && this.declarations.functions.has(word))
      scanner.fail(`To call a function, write ${quote(`call ${word}(…)`)}.`)
    if (op.result && isValue && [...'+-*%|^<>'].some((operator) => scanner.at(operator)))
      scanner.fail('LIR has no operators. The op comes first, as in `d = add a, b`.')
    if (OTHER_NAMES.has(word)) scanner.fail(`Unknown op ${quote(word)}. Did you mean ${quote(OTHER_NAMES.get(word)!)}?`)
    scanner.faults.unknown(scanner, 'op', word, SYNTAX.keys())
    return scanner.abandon()
  }

  private recover(): void {
    const { op, syntax, scanner } = this
    this.operands.take()
    if (!op) return
    this.state = syntax ? (syntax.terminates ? 'ended' : 'open') : op.result ? 'open' : 'unsure'
    const fault = scanner.faults.list.at(-1)!
    if (
      syntax &&
      fault.message.startsWith('Expected') &&
      fault.start >= this.draft.placeOf(this.draft.ops.length - 1)
    ) {
      fault.message += ` The form is ${quote(printForm(syntax.name))}.`
    }
  }
}
