import { join } from 'node:path'
import { expect, test } from 'vitest'
import { lift } from '../../src/main/lift/lift'
import { RULES } from '../../src/main/lift/table'
import { parseProgram } from '../../src/main/lir/parser'
import { FIXTURES } from '../support/dump-files'
import { openDumps } from '../support/lifting'
import { Random } from '../support/random'

const KINDS = ['DWORD', 'QWORD', 'QWORD[.]', 'DWORD[.]', 'DOUBLE', 'SINGLE', 'BYTE', 'SD', 'PS']
const OPERANDS = ['rax|QWORD', 'xmm0|DOUBLE', '[rsi|QWORD[.] + rdx|DWORD * 4 + 16]', 'int[1|0x1]', 'Object[null]', '-']

test.each(['gcd', 'dense'])('whatever the ops of %s are changed to, the lifted text verifies', async (name) => {
  const { source } = await openDumps(join(FIXTURES, 'graal'))
  const entry = source.survey().methods.find(({ method }) => method.member === name)!
  const original = await source.detail(entry.compilations[0])
  const changeable = original.spans.filter(({ block, tag }) => block && tag !== 'LABEL')

  for (let seed = 0; seed < 400; seed++) {
    const random = new Random(seed)
    const chosen = random.list(1, 4, () => random.pick(changeable))
    const some = (choices: string[]) => (old: string) => (random.chance(0.3) ? random.pick(choices) : old)
    const spans = original.spans.map((span) => {
      if (!chosen.includes(span)) return span
      const tag = some([...RULES.keys()])(span.tag)
      const text = span.text
        .replace(span.tag, tag)
        .replace(/\w+\|\w+/g, some(OPERANDS))
        .replace(/[DQ]WORD(?!\[)/g, some(KINDS))
        .replace(/-> B\d+/g, some(['-> B0', '-> B1', '-> B99']))
      return { ...span, tag, text }
    })
    const damaged = { ...source, detail: async () => ({ ...original, spans }) }
    const { text } = await lift(damaged, entry, entry.compilations[0])
    const problems = parseProgram('lifted.lir', text).problems
    expect(problems.map(({ line, message }) => `seed ${seed}: ${text.split('\n')[line! - 1]}: ${message}`)).toEqual([])
  }
})
