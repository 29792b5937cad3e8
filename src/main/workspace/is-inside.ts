import { isAbsolute, relative, sep } from 'node:path'

export function isInside(path: string, folder: string): boolean {
  const route = relative(folder, path)
  return route.split(sep)[0] !== '..' && !isAbsolute(route)
}
