import { Faults, quote, type Span } from './faults'

const NEWLINE = 10
const BLANK = 32
const SEMICOLON = 59

export type MentionKind =
  | 'op'
  | 'condition'
  | 'type'
  | 'element'
  | 'register'
  | 'label'
  | 'function'
  | 'method'
  | 'snippet'
  | 'class'
  | 'field'
  | 'global'
  | 'counter'

export interface Name extends Span {
  name: string
}

/** A name, and what its place says that it is. Only the editor asks for these. */
export interface Mention extends Name {
  kind: MentionKind
  defines: boolean
  /** The class that a field or method is written with. */
  owner: string | null
}

/** Thrown, after the fault is noted, to give up on a line. */
const ABANDON = Symbol('abandon')

/** For a `catch` around reading: anything but a noted fault is a bug. */
export function expectAbandoned(thrown: unknown): void {
  if (thrown !== ABANDON) throw thrown
}

export const NAME_START = '\\p{L}\\p{Nl}_$'
export const NAME_PART = `${NAME_START}\\p{Nd}\\p{M}`
const NAME = new RegExp(`[${NAME_START}][${NAME_PART}]*`, 'uy')
const TOKEN = new RegExp(`[-+&]?[${NAME_PART}.]+(?:(?<=\\de)[-+]\\d+)?|[^\\n]`, 'uy')
const SPACE = /\s/
const IN_ASCII_NAME = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w$]/.test(String.fromCharCode(code))))

export function isDigit(code: number): boolean {
  return code >= 48 && code <= 57
}

/** The offset of the first character from `offset` on that is not a space within the line. */
export function skipSpace(text: string, offset: number): number {
  for (; offset < text.length; offset++) {
    const code = text.charCodeAt(offset)
    if (code !== BLANK && (code === NEWLINE || (code > BLANK && code < 128) || !SPACE.test(text[offset]))) break
  }
  return offset
}

/** The word, number or single character at an offset, to underline. */
export function tokenAt(text: string, start: number): Name {
  TOKEN.lastIndex = start
  const name = TOKEN.exec(text)?.[0] ?? ''
  return { name, start, end: start + name.length }
}

/**
 * A cursor that always rests on a token or the end of a line. The reader says what it expects next, so that no word
 * is reserved and no token becomes an object. As a `Span`, a scanner is the token that it read last.
 */
export class Scanner implements Span {
  readonly faults = new Faults()
  position = 0
  start = 0
  end = 0
  /** The character at `position`; `NEWLINE` at the end of the text. */
  next = NEWLINE

  constructor(
    readonly text: string,
    readonly mentions: Mention[] | null = null
  ) {
    this.moveTo(0)
  }

  /** As `skipSpace`, but it reads each character once: this runs for every token. */
  moveTo(offset: number): void {
    const { text } = this
    let code = offset < text.length ? text.charCodeAt(offset) : NEWLINE
    while (code === BLANK || ((code < BLANK || code > 127) && code !== NEWLINE && SPACE.test(text[offset])))
      code = ++offset < text.length ? text.charCodeAt(offset) : NEWLINE
    this.position = offset
    this.next = code
  }

  /** Takes the text up to `end` as a token. */
  take(end: number): void {
    this.start = this.position
    this.end = end
    this.moveTo(end)
  }

  atLineEnd(): boolean {
    return this.next === NEWLINE || this.next === SEMICOLON
  }

  /** False if there is no further line. */
  nextLine(): boolean {
    const end = this.next === NEWLINE ? this.position : this.text.indexOf('\n', this.position)
    const more = end >= 0 && end < this.text.length
    this.moveTo(more ? end + 1 : this.text.length)
    return more
  }

  skipBlankLines(): void {
    while (this.atLineEnd() && this.nextLine());
  }

  at(character: string): boolean {
    return this.next === character.charCodeAt(0)
  }

  accept(punctuation: string): boolean {
    if (!this.at(punctuation)) return false
    if (punctuation.length > 1 && !this.text.startsWith(punctuation, this.position)) return false
    this.take(this.position + punctuation.length)
    return true
  }

  expect(punctuation: string): void {
    if (!this.accept(punctuation)) this.expected(quote(punctuation))
  }

  expectLineEnd(): void {
    if (!this.atLineEnd()) this.expected('the end of the line')
  }

  /** The empty string if no name is next. */
  acceptName(): string {
    const { text, position } = this
    let end = position
    let code = this.next
    if (isDigit(code)) return ''
    while (code < 128 && IN_ASCII_NAME[code]) code = ++end < text.length ? text.charCodeAt(end) : NEWLINE
    if (code > 127) {
      NAME.lastIndex = position
      if (NAME.test(text)) end = NAME.lastIndex
    }
    if (end === position) return ''
    this.take(end)
    return text.slice(position, end)
  }

  name(what: string): string {
    return this.acceptName() || this.expected(what)
  }

  placedName(what: string): Name {
    return { name: this.name(what), start: this.start, end: this.end }
  }

  /** One of the keys of `words`, or null, reported, for any other name. */
  word<T>(kind: MentionKind, words: ReadonlyMap<string, T>, what: string = kind): T | null {
    const name = this.acceptName() || this.expected(`the ${what}`)
    this.mention(kind, name)
    const found = words.get(name)
    if (found !== undefined) return found
    const advice = words.size <= 20 ? `It can be ${[...words.keys()].join(', ')}.` : ''
    this.faults.unknown(this, what, name, words.keys(), advice)
    return null
  }

  /** Says what the name at `span`, by default the one just read, stands for. */
  mention(kind: MentionKind, name: string, defines = false, owner: string | null = null, span: Span = this): void {
    this.mentions?.push({ kind, name, defines, owner, start: span.start, end: span.end })
  }

  expected(what: string): never {
    const found = tokenAt(this.text, this.position)
    if (this.atLineEnd())
      this.fail(`Expected ${what} before the end of the line.`, { start: this.end, end: this.end + 1 })
    const isComment = found.name === '#' || this.text.startsWith('//', this.position)
    this.fail(
      `Expected ${what}, but found ${quote(found.name)}.${isComment ? ' A comment starts with `;`.' : ''}`,
      found
    )
  }

  fail(message: string, span: Span = this): never {
    this.faults.add(span, message)
    this.abandon()
  }

  abandon(): never {
    throw ABANDON
  }
}

/** For `Scanner.word`: each of the words stands for itself. */
export function vocabulary<T extends string>(words: readonly T[]): ReadonlyMap<string, T> {
  return new Map(words.map((word) => [word, word]))
}
