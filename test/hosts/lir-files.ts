import { join } from 'node:path'
import { folderWith } from '../support/dumps.ts'

/** The path of a file with this text. */
export const lir = (text: string | Buffer) => join(folderWith({ 'f.lir': text }), 'f.lir')

export const func = (name: string, ...ops: string[]) =>
  `func ${name}(a: i64) -> i64 {\nentry:\n${ops.join('\n')}\n  return a\n}\n`
