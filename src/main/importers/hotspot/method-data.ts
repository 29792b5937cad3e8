import type { Method } from '../../model/method'
import type { ProfileSite } from '../../model/profile'
import { DamagedRecord, type DumpRecord, type Importer } from '../importer'
import { parseJavaMethod, unescapeJava } from '../java-names'
import { countLines, nextLine } from '../lines'
import { parseSite, parseTypes } from './profile-site'
import { unescapeTty } from './xml'

const SEPARATOR = '-'.repeat(72)
/** Where this comes before the next separator, the slower search for other records can be spared. */
const LAST_LINE = /(?:return|athrow)\r?\n$/

/** How many lines of program output may stand between the dashes and a method's counters. */
const MAX_HEADER_LINES = 40

/** A string constant is printed as it is, so it may hold anything, and then the rest of its line is passed over. */
const CONSTANT = /ldc(?:_w)? .*/g
const SITE_OR_CONSTANT = new RegExp(`${CONSTANT.source}|bci: ?(\\d+)`, 'g')
const BYTECODE = /^ *(\d+) ((?!bci:)[a-z][a-z\d_]+)(?: (.*))?$/gm
const RECORD_KIND = /Data +(?:count|taken|flags|default_count)\(/g

/** What a method can end in, and its size. A switch can too, but is left unsized. */
const LAST_BYTECODES: readonly [pattern: RegExp, sizeBytes: number][] = [
  [/^(?:[ailfd]?return|athrow|return_register_finalizer)$/, 1],
  [/^goto$/, 3],
  [/^goto_w$/, 5]
]

/** One method's profile, as `-XX:+PrintMethodData` prints it at exit. */
export const hotspotMethodData: Importer = {
  id: 'hotspot-method-data',
  opening: /(?<!-|ldc |ldc_w )-{72}(?!-)/,

  length(bytes, seenBytes, nextOpening) {
    const from = seenBytes || nextLine(bytes, 0)
    const separator = bytes.indexOf(SEPARATOR, from)
    const isWhole = separator > 0 && LAST_LINE.test(bytes.toString('latin1', Math.max(separator - 20, 0), separator))
    const end = isWhole ? separator : nextOpening(from)
    const own = bytes.subarray(0, end ?? undefined)
    if (own.includes('invocation_count') || own.includes('mdo size')) return end
    return end !== null || own.includes('Total MDO size') || countLines(own) > MAX_HEADER_LINES ? 0 : null
  },

  read(record, contents) {
    const text = unescapeTty(record.bytes.toString())
    const headerEnd = text.search(/mdo size|$/)
    const bytecodeBytes = measureBytecode(text)
    if (!record.finished && (bytecodeBytes === null || !endsForGood(text, bytecodeBytes))) return
    const header = text.slice(0, headerEnd)
    const method = parseTitle(header, record.finished ? bytecodeBytes : null)
    const invocations = counter(header, 'interpreter_invocation_count')
    const backedges = counter(header, 'backedge_counter')
    if (invocations === null || backedges === null) {
      throw new DamagedRecord(`Skipped the profile of '${method.name}', whose counters are damaged.`)
    }
    const decompiles = counter(header, 'decompile_count')
    const sites = parseSites(record, text, method)
    contents.profiles.push({ method, origin: record.origin, invocations, backedges, decompiles, sites })
  }
}

function parseTitle(header: string, bytecodeBytes: number | null): Method {
  const title = header.split('\n').find((line) => line.includes('::')) ?? ''
  const method = parseJavaMethod(title.trim().replace(/^-+/, ''), bytecodeBytes)
  if (!method?.parameters) throw new DamagedRecord('Skipped a profile whose method name is damaged.')
  return method
}

/** The VM prints these as signed 32-bit numbers. */
function counter(header: string, name: string): number | null {
  const value = new RegExp(`${name}: *(-?\\d+)`).exec(header)?.[1]
  return value === undefined ? null : Number(value) + (value.startsWith('-') ? 2 ** 32 : 0)
}

function parseSites(record: DumpRecord, text: string, method: Method): ProfileSite[] {
  const starts = [...text.matchAll(SITE_OR_CONSTANT)].filter(([, bci]) => bci !== undefined)
  const sites: ProfileSite[] = []
  let before = text.slice(0, starts[0]?.index)
  let line = record.origin.line

  // Up to JDK 17 the parameter types have no record line.
  const types = parseTypes(before, 'parameter')
  if (types.length > 0) sites.push({ ...parseSite(0, '', 'ParametersTypeData')!, types })
  const warn = (at: number): void =>
    record.warn(line, `Skipped a damaged record near bytecode ${at} in the profile of '${method.name}'.`)
  if (before.match(RECORD_KIND)) warn(0)

  for (const [position, { 1: bci, index }] of starts.entries()) {
    const own = text.slice(index, starts[position + 1]?.index)
    const lines = before.split('\n')
    line += lines.length - 1
    const site = parseSite(Number(bci), findBytecode(lines, bci), own.replace(CONSTANT, ''))
    if (site) sites.push(site)
    if (!site || (own.match(RECORD_KIND)?.length ?? 0) > 1) warn(Number(bci))
    before = own
  }
  return sites
}

/** The last line is the start of the record's own. */
function findBytecode(lines: readonly string[], bci: string): string {
  const line = lines.slice(0, -1).findLast((candidate) => candidate.trimStart().startsWith(`${bci} `))
  return unescapeJava(line?.trim().slice(bci.length + 1) ?? '')
}

function measureBytecode(text: string): number | null {
  const [, bci, name] = [...text.slice(-2000).matchAll(BYTECODE)].at(-1) ?? []
  const last = LAST_BYTECODES.find(([pattern]) => pattern.test(name ?? ''))
  return last ? Number(bci) + last[1] : null
}

/** For a profile at the end of the file: whether it stops after a return, with no branch to anything further. */
function endsForGood(text: string, bytecodeBytes: number): boolean {
  if (!/(?:return|athrow|finalizer)\s*\n$/.test(text.slice(-100))) return false
  const targets = text.matchAll(/(?:\d (?:if\w*|goto|\w*switch) |\d:)(\d+)/g)
  return [...targets].every(([, target]) => Number(target) < bytecodeBytes)
}
