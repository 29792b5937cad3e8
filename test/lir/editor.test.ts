import { describe, expect, test } from 'vitest'
import {
  complete,
  describeLanguage,
  findDefinitions,
  format,
  hover,
  outline,
  rename,
  runLenses
} from '../../src/main/lir/editor'
import { loadFileTests } from '../support/file-tests'

const PROGRAM = `class Rect { w: f64, h: f64 }
class Box : Rect { depth: i32 }
class Other { w: i64 }
global cards: u8[16]
func Rect.area(this: ref) -> f64 {
entry:
  w = getfield this, Box.w
  count Area.calls
  return w
}
func Box.area(this: ref) -> f64 {
entry:
  return 0
}
func main(o: ref) -> f64 {
entry:
  w = vcall area(o) ; w is not Rect.w
  this line is broken
  jump w
w: cold
  return w
}
; run: main(Box{w: 2})
`

/** Puts `marked` in the place of `plain`, and gives the position of its `|`. */
function at(marked: string, plain = marked.replace('|', '')) {
  expect(PROGRAM).toContain(plain)
  const [before, after] = PROGRAM.replace(plain, marked).split('|')
  const lines = before.split('\n')
  return [before + after, { line: lines.length, column: lines.at(-1)!.length + 1 }] as const
}

describe('completion, in a text with errors', () => {
  const labels = (line: string) => complete(...at(line, '  this line is broken')).items.map(({ label }) => label)

  test.each([
    ['  x = add w, |', ['o', 'w', 'x', 'null']],
    ['  jump |', ['entry', 'w']],
    ['  x = call m|a(o)', ['Rect.area', 'Box.area', 'main']],
    ['  x = call Box.|', ['area']],
    ['  x = vcall |', ['area']],
    ['  x = new |', ['Rect', 'Box', 'Other']],
    ['  x = getfield o, |', ['Rect', 'Box', 'Other']],
    ['  x = getfield o, Box.|', ['w', 'h', 'depth']],
    ['  x = load u8 [&|]', ['$heap', 'cards', 'Rect', 'Box', 'Other', 'Rect.area', 'Box.area', 'main']],
    ['  x: | = move 0', ['i32', 'i64', 'f32', 'f64', 'ref']],
    ['  count |', ['Area.calls']],
    ['  count Area.|', ['calls']],
    ['slow: |', ['cold']],
    ['  ; a comment: |', []],
    ['  trap "so |"', []],
    ['  x = move 1|', []],
    ['; run: main(Box{|', ['w', 'h', 'depth']]
  ])('%s', (line, expected) => {
    expect(labels(line)).toEqual(expected)
  })

  test.each([
    ['  |', 'branch'],
    ['  |', 'o'],
    ['  x = mu|', 'mulhi'],
    ['  branch |', 'anybits'],
    ['  x = aload |', 'u16'],
    ['  expand |', 'nullCheck']
  ])('%s offers %s', (line, expected) => {
    expect(labels(line)).toContain(expected)
  })

  test('between definitions, offers keywords for the whole word', () => {
    const { range, items } = complete(...at('gl|obal cards'))
    expect(range).toEqual({ line: 4, column: 1, endColumn: 7 })
    expect(items.map(({ label }) => label)).toEqual(['func', 'snippet', 'class', 'global'])
  })
})

test.each([
  ['  return |w', { code: 'w: f64', func: 'Rect.area', register: 'w', range: { line: 9, column: 10, endColumn: 11 } }],
  ['get|field', { code: 'd = getfield a, C.field', summary: 'Reads a field.', register: null }],
  ['Box.|w', { code: 'Rect.w: f64', summary: 'At byte 16.' }],
  ['vcall ar|ea', { code: 'vcall area(ref) -> f64', func: 'main' }],
  ['main(B|ox', { code: 'class Box : Rect { depth: i32 }', summary: '40 bytes, at depth 1.', func: null }]
])('hover at %s', (marked, expected) => {
  expect(hover(...at(marked))).toMatchObject(expected)
})

test.each([
  ['jump |w', ['20:1']],
  ['cold\n  return |w', ['17:3']],
  ['area(|o)', ['15:11']],
  ['Box.|w', ['1:14']],
  ['vcall |area', ['5:11', '11:10']],
  ['run: |main', ['15:6']],
  ['not |Rect', []]
])('definitions of %j', (marked, expected) => {
  expect(findDefinitions(...at(marked)).map(({ line, column }) => `${line}:${column}`)).toEqual(expected)
})

describe('rename', () => {
  test.each([
    ['|w = vcall', ['17:3', '21:10']],
    ['jump |w', ['19:8', '20:1']],
    ['{ |w: f64', ['1:14', '7:26', '23:17']],
    ['class |Box', ['2:7', '7:22', '11:6', '23:13']],
    ['Box.|area', ['5:11', '11:10', '17:13']]
  ])('%s', (marked, expected) => {
    expect(rename(...at(marked), 'fresh').map(({ line, column }) => `${line}:${column}`)).toEqual(expected)
  })

  test.each([
    ['|w = vcall', 'o', 'already in use'],
    ['{ |w: f64', 'depth', 'already in use'],
    ['func |main', 'cards', 'already in use'],
    ['func |main', '2nd', 'not a valid name'],
    ['|vcall', 'other', 'cannot be renamed']
  ])('%s to %s is refused', (marked, name, cause) => {
    expect(() => rename(...at(marked), name)).toThrow(cause)
  })
})

test('outline and run lenses', () => {
  const items = outline(PROGRAM)
  expect(items.map(({ kind, name, range, endLine }) => `${kind} ${name} ${range.line}-${endLine}`)).toEqual([
    'class Rect 1-1',
    'class Box 2-2',
    'class Other 3-3',
    'global cards 4-4',
    'method Rect.area 5-10',
    'method Box.area 11-14',
    'function main 15-22'
  ])
  expect(items.at(-1)!.children).toMatchObject([
    { name: 'entry', endLine: 19 },
    { name: 'w', detail: 'cold', endLine: 21 }
  ])
  expect(runLenses(PROGRAM).slice(1)).toEqual([
    { kind: 'function', line: 11, func: 'Box.area', call: null },
    { kind: 'function', line: 15, func: 'main', call: 'main(Box{w: 2})' },
    { kind: 'run', line: 23, func: 'main', call: 'main(Box{w: 2})' }
  ])
})

describe('format', () => {
  test('spaces tokens, indents, and keeps comments, strings and line ends', () => {
    const messy = [
      '',
      'class B:A{x:i32}',
      'global g :u8 [ 4 ]',
      '  func f( a:i64 )->i64{',
      '    ; the start',
      '  entry :',
      '; first',
      'x:f64=add -1e-3,+2;one',
      '\ty=load i8[a+a * 2-1]   ; two',
      '',
      '',
      'trap   "a;  b"',
      '  }'
    ]
    const tidy = [
      'class B : A { x: i32 }',
      'global g: u8[4]',
      'func f(a: i64) -> i64 {',
      '; the start',
      'entry:',
      '  ; first',
      '  x: f64 = add -1e-3, +2    ;one',
      '  y = load i8 [a + a*2 - 1] ; two',
      '',
      '  trap "a;  b"',
      '}',
      ''
    ]
    expect(format(messy.join('\r\n'))).toBe(tidy.join('\r\n'))
  })

  test.each(loadFileTests('resources/examples'))('leaves $path as it is', ({ text }) => {
    expect(format(text)).toBe(text)
  })
})

test('the language description comes from the op table', () => {
  expect(describeLanguage().terminators).toEqual(['jump', 'branch', 'switch', 'return', 'trap'])
})

test('no keyword is offered where a field is being named', () => {
  expect(complete('class A {\n  \n}', { line: 2, column: 3 }).items).toEqual([])
})
