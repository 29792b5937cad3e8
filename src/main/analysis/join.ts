import type { Compilation } from '../model/compilation'
import type { Contents } from '../model/contents'
import type { Method } from '../model/method'
import type { Counter, MethodProfile } from '../model/profile'
import type { MethodEntry, Survey } from '../model/survey'
import { compareText, groupBy } from './collections'
import { familyOf, MethodTable, parametersOf, withoutRunSpecifics } from './method-table'
import { groupIntoRuns, hasCode, type Run } from './runs'

/**
 * Joins code, profiles and counters by method, each run within itself. The result does not depend on the order of
 * the files.
 *
 * @param attached Files from other runs, whose profiles and counters serve all methods that lack their own.
 * @param named Paths that the user named one by one. Those that have no code, and lie with none, count as attached.
 */
export function join(
  contents: readonly Contents[],
  attached: readonly Contents[] = [],
  named: readonly string[] = []
): Survey {
  const files = byPath([...contents, ...attached])
  const runs = groupIntoRuns(byPath(contents))
  const lenders = byPath([...attached, ...namedCompanions(runs, new Set(named))])
  const joins = runs.map((run) => new RunJoin(run))
  const claimed = new Set<MethodProfile | Counter>()

  const profiles = tabulate('across runs', lenders, (file) => file.profiles)
  for (const each of joins) each.matchProfiles(profiles, claimed)
  for (const each of joins) each.addProfiledMethods(claimed)
  for (const each of joins) each.matchCounters(lenders, claimed)
  for (const each of joins) each.addCountedMethods(claimed)

  return {
    files: files.map(({ file }) => file),
    attached: lenders.map(({ file }) => file),
    methods: joins.flatMap((each) => each.entries),
    tables: runs.flatMap((run) =>
      run.files.flatMap((file) => file.tables.map((table) => ({ ...table, run: run.path })))
    ),
    counters: files.flatMap((file) => file.counters),
    problems: files.flatMap((file) => file.problems)
  }
}

function byPath(files: readonly Contents[]): Contents[] {
  const distinct = new Map(files.map((contents) => [contents.file, contents]))
  return [...distinct.values()].sort((a, b) => compareText(a.file, b.file))
}

function namedCompanions(runs: readonly Run[], named: ReadonlySet<string>): Contents[] {
  const codeless = runs.filter((run) => !hasCode(run.files))
  if (codeless.length === runs.length) return []
  const lends = (file: Contents): boolean => named.has(file.file) && file.profiles.length + file.counters.length > 0
  return codeless.flatMap((run) => run.files.filter(lends))
}

function tabulate<Item extends { method: Method | null }>(
  scope: 'one run' | 'across runs',
  files: readonly Contents[],
  itemsOf: (file: Contents) => readonly Item[]
): MethodTable<Item> {
  const table = new MethodTable<Item>(scope)
  for (const item of files.flatMap(itemsOf)) if (item.method) table.add(item.method, item)
  return table
}

/** The entries of one run. `claimed` holds what some entry of any run has taken, and so needs no entry of its own. */
class RunJoin {
  readonly entries: MethodEntry[] = []
  private readonly table = new MethodTable<MethodEntry>('one run')
  private readonly namesakes = new Map<string, number>()
  private readonly files: Contents[]

  constructor(private readonly run: Run) {
    this.files = byPath(run.files)
    this.addCompiledMethods()
  }

  matchProfiles(lent: MethodTable<MethodProfile>, claimed: Set<object>): void {
    const own = tabulate('one run', this.files, (file) => file.profiles)
    this.match(this.entries, own, 'exact', claimed)
    const lacking = this.entries.filter((entry) => entry.profileMatch === 'none')
    this.match(lacking, lent, 'attached', claimed)
  }

  addProfiledMethods(claimed: ReadonlySet<object>): void {
    for (const profile of this.files.flatMap((file) => file.profiles)) {
      if (!claimed.has(profile)) Object.assign(this.addEntry(profile.method), { profile, profileMatch: 'exact' })
    }
    this.addCompilerEvents()
  }

  /** A counter goes to every overload that its name can mean: the name is all that the VM counted by. */
  matchCounters(lenders: readonly Contents[], claimed: Set<object>): void {
    const own = tabulate('one run', this.files, (file) => file.counters)
    const others = hasCode(this.files) ? lenders.filter((file) => !this.files.includes(file)) : []
    const lent = tabulate('across runs', others, (file) => file.counters)
    for (const entry of this.entries) {
      entry.counters = [...own.find(entry.method), ...lent.find(entry.method)]
      for (const counter of entry.counters) claimed.add(counter)
    }
  }

  addCountedMethods(claimed: ReadonlySet<object>): void {
    for (const counter of this.files.flatMap((file) => file.counters)) {
      if (counter.method && !claimed.has(counter)) this.entryOf(counter.method).counters.push(counter)
    }
  }

  private addCompiledMethods(): void {
    const compilations = this.files.flatMap((file) => file.compilations)
    compilations.sort((a, b) => (a.compileId ?? 0) - (b.compileId ?? 0))
    // Full signatures go first, so that a compilation known only by its size finds all the overloads in place.
    const owners = new Map<Compilation, MethodEntry>()
    for (const each of compilations) if (each.method.parameters) owners.set(each, this.entryOf(each.method))
    for (const each of compilations) (owners.get(each) ?? this.entryOf(each.method)).compilations.push(each)
    if (this.files.length > 1) for (const entry of this.entries) setDuplicatesAside(entry)
  }

  /** Without code in the log, a compilation's root is the caller of its outermost calls. */
  private addCompilerEvents(): void {
    const decisions = this.files.flatMap((file) => file.decisions)
    const traps = this.files.flatMap((file) => file.traps)
    if (decisions.length + traps.length === 0) return
    const owners = new Map<number | null, MethodEntry>()
    for (const entry of this.entries) for (const { compileId } of entry.compilations) owners.set(compileId, entry)
    for (const { compileId, depth, caller } of decisions) {
      if (depth === 0 && !owners.has(compileId)) owners.set(compileId, this.entryOf(caller))
    }
    for (const each of decisions) (owners.get(each.compileId) ?? this.entryOf(each.caller)).decisions.push(each)
    for (const each of traps) (owners.get(each.compileId) ?? this.entryOf(each.method)).traps.push(each)
  }

  /** A match is certain when the entry can mean only that profile, and no other entry can mean it. */
  private match(
    entries: readonly MethodEntry[],
    profiles: MethodTable<MethodProfile>,
    label: 'exact' | 'attached',
    claimed: Set<object>
  ): void {
    const offers = entries.map((entry) => ({ entry, candidates: profiles.find(entry.method) }))
    const suitors = groupBy(offers, ({ candidates }) => (candidates.length === 1 ? candidates[0] : null))
    for (const { entry, candidates } of offers) {
      if (candidates.length === 0) continue
      const [profile] = candidates
      if (candidates.length > 1 || suitors.get(profile)?.length !== 1) {
        Object.assign(entry, { profileMatch: 'ambiguous', candidates })
        continue
      }
      Object.assign(entry, { profile, profileMatch: label })
      if (label === 'exact' && !entry.method.parameters) entry.method = profile.method
      claimed.add(profile)
    }
  }

  private entryOf(method: Method): MethodEntry {
    const found = this.table.find(method)
    if (found.length === 1) return found[0]
    const isSame = ({ method: other }: MethodEntry): boolean =>
      parametersOf(other) === parametersOf(method) && other.bytecodeBytes === method.bytecodeBytes
    return found.find(isSame) ?? this.addEntry(method)
  }

  /** The key leaves out all that a VM chooses anew in each run, and numbers the methods that then look alike. */
  private addEntry(method: Method): MethodEntry {
    const name = withoutRunSpecifics(`${familyOf(method)}\t${parametersOf(method) ?? '?'}`)
    const ordinal = this.namesakes.get(name) ?? 0
    this.namesakes.set(name, ordinal + 1)
    const entry: MethodEntry = {
      key: `${this.run.path}\t${method.language}\t${name}\t${ordinal}`,
      method,
      run: this.run.path,
      compilations: [],
      duplicates: [],
      profile: null,
      profileMatch: 'none',
      candidates: [],
      counters: [],
      decisions: [],
      traps: []
    }
    this.entries.push(entry)
    this.table.add(method, entry)
    return entry
  }
}

/** Accounts that say less of the same code than another: a size without bytes, bytes without ops. */
const LESSER_FORMATS = new Map([
  ['dart-sizes', 'dart-disassembly'],
  ['hotspot-machcode', 'graal-cfg']
])

function setDuplicatesAside(entry: MethodEntry): void {
  if (entry.compilations.length < 2) return
  const accounts = new Set(entry.compilations.map(({ origin, compileId }) => `${origin.format} ${compileId}`))
  const isDuplicate = ({ origin, compileId }: Compilation): boolean =>
    accounts.has(`${LESSER_FORMATS.get(origin.format)} ${compileId}`)
  entry.duplicates = entry.compilations.filter(isDuplicate)
  entry.compilations = entry.compilations.filter((each) => !isDuplicate(each))
}
