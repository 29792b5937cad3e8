import type { Contents } from '../model/contents'

const LISTS = ['compilations', 'profiles', 'counters', 'tables', 'decisions', 'traps', 'problems'] as const

/** Adds a later part of a file to its earlier parts. A group of counters replaces an earlier report of that group. */
export function appendContents(contents: Contents, later: Contents): void {
  if (later.counters.length > 0) {
    const groups = new Set(later.counters.map(({ group }) => group))
    const latest = later.counters.findLast(({ report }) => report !== undefined)?.report ?? 0
    contents.counters = contents.counters.filter(({ group, report = latest }) => !groups.has(group) && report >= latest)
  }
  for (const name of LISTS) {
    const list: unknown[] = contents[name]
    for (const item of later[name]) list.push(item)
  }
}

/** How many things the contents hold, problems included. */
export function countItems(contents: Contents): number {
  return LISTS.reduce((sum, name) => sum + contents[name].length, 0)
}
