import fc from 'fast-check'
import { expect, test } from 'vitest'
import { AddressSpace } from '../../src/main/lir/interpreter/address-space'
import { CLASS_RECORD } from '../../src/main/lir/layout'
import { parseProgram } from '../../src/main/lir/parser'
import { layOutStatics } from '../../src/main/lir/statics'
import { loadWord } from '../../src/main/lir/values/memory'

test('id ranges and displays both agree with the declared hierarchy', () => {
  const forests = fc.array(fc.nat(), { minLength: 1, maxLength: 25 })
  fc.assert(
    fc.property(forests, (picks) => {
      // -1 stands for no parent. Subclasses are declared before their parents.
      const parents = picks.map((pick, index) => (pick % (index + 1)) - 1)
      const lines = parents.map((parent, index) => `class C${index}${parent < 0 ? '' : ` : C${parent}`} { }`)
      const space = new AddressSpace(parseProgram('test.lir', lines.reverse().join('\n')).program!, 0)
      const record = (index: number) => space.staticsAddress + space.statics.classes.get(`C${index}`)!.offset
      const word = (index: number, offset: number) => loadWord(space.memory, record(index) + offset)
      const descends = (sub: number, sup: number): boolean => sub === sup || (sub >= 0 && descends(parents[sub], sup))

      for (const sub of parents.keys()) {
        for (const sup of parents.keys()) {
          const id = word(sub, CLASS_RECORD.id)
          const byRange = id >= word(sup, CLASS_RECORD.id) && id <= word(sup, CLASS_RECORD.lastId)
          const byDisplay = word(sub, CLASS_RECORD.display + 8 * word(sup, CLASS_RECORD.depth)) === record(sup)
          expect([byRange, byDisplay]).toEqual([descends(sub, sup), descends(sub, sup)])
        }
      }
    }),
    { seed: 1, numRuns: 40 }
  )
})

test('globals past the limit are refused', () => {
  const globals = new Map([['big', { name: 'big', element: 'i64' as const, length: 2 ** 27 }]])
  expect(() => layOutStatics({ classes: new Map(), methods: new Map(), globals })).toThrow('the limit is 1073741824')
})
