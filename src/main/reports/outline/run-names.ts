import { dirname, sep } from 'node:path'

/** The deepest folder that holds all of these. */
export function commonFolder(paths: readonly string[]): string {
  const [first, ...rest] = paths.map((path) => path.split(sep))
  const parting = first.findIndex((name, depth) => rest.some((other) => other[depth] !== name))
  return (parting < 0 ? first : first.slice(0, parting)).join(sep)
}

/** Names each run by the part of its path that tells it from the others; null if there is only one. */
export function runNamer(runs: readonly string[]): (run: string) => string | null {
  const distinct = [...new Set(runs)]
  if (distinct.length < 2) return () => null
  const shared = commonFolder(distinct.map((run) => dirname(run))) + sep
  return (run) => (run.startsWith(shared) ? run.slice(shared.length) : run)
}
