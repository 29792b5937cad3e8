import type { Importer } from '../importer'
import { findLine, nextLine } from '../lines'
import { parseCount } from './counts'

const HEADING = 'Counters: '
const TOTAL = /^\s*TOTAL: /

/** A group has some twenty rows. */
const MAX_GROUP_BYTES = 64 * 1024

/** `-Dgraal.SnippetCounters=true`. A record is one group; its numbers follow the JVM's locale. */
export const graalSnippetCounters: Importer = {
  id: 'graal-snippet-counters',
  opening: /^Counters: \S/,

  length(bytes) {
    // Programs print such headings too: only a row makes it Graal's.
    const first = findLine(bytes, 0, (line) => line !== '')
    if (first === null) return bytes.length > MAX_GROUP_BYTES ? 0 : null
    const end = nextLine(bytes, first)
    if (!/%.*\/\//.test(bytes.toString('latin1', first, Math.min(end, first + 1000)))) return 0
    const last = findLine(bytes, 0, (line) => TOTAL.test(line) || line.startsWith(HEADING))
    if (last === null) return bytes.length > MAX_GROUP_BYTES ? end : null
    return bytes.toString('latin1', last, last + HEADING.length) === HEADING ? last : nextLine(bytes, last)
  },

  read(record, contents) {
    const [heading, ...rows] = record.lines()
    const group = heading.slice(HEADING.length).trim()
    rows.forEach((row, index) => {
      if (row.trim() === '' || TOTAL.test(row)) return
      // `name: percent% count // description`, where the name may hold colons and spaces.
      const comment = row.indexOf(' //')
      const percent = row.lastIndexOf('%', comment)
      const colon = row.lastIndexOf(':', percent)
      const value = Math.min(comment, percent, colon) > 0 ? parseCount(row.slice(percent + 1, comment)) : null
      if (value !== null) {
        const name = row.slice(0, colon).trim()
        const description = row.slice(comment + ' //'.length).trim()
        contents.counters.push({ file: record.origin.file, group, name, value, method: null, description })
      } else {
        record.warn(record.origin.line + index + 1, 'Skipped this counter: expected a name, a percentage and a count.')
      }
    })
  }
}
