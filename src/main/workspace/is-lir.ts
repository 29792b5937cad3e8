import { extname } from 'node:path'

export function isLir(path: string): boolean {
  return extname(path).toLowerCase() === '.lir'
}
