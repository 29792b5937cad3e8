import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { LIMITS, printLimit } from '../../src/main/lir/limits'
import { CONDITIONS, OPS } from '../../src/main/lir/ops'
import { BUILTIN_SNIPPETS } from '../../src/main/lir/verifier/builtin-snippets'

const MANUAL = readFileSync('docs/lir.md', 'utf8')

test('the manual has every op, condition, built-in snippet and limit', () => {
  const words = [...Object.keys(OPS), ...Object.keys(CONDITIONS)]
  expect(words.filter((word) => !new RegExp(`(\`|= )${word}[ \`]`).test(MANUAL))).toEqual([])

  const headers = Array.from(BUILTIN_SNIPPETS.values(), ({ text }) => /^snippet (.*) \{/.exec(text)![1])
  expect([...headers, ...Object.values(LIMITS).map(printLimit)].filter((text) => !MANUAL.includes(text))).toEqual([])
})
