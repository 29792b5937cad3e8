import type {
  Breach,
  Comparison,
  CounterChange,
  Lap,
  MethodChange,
  ProfileChange,
  Sides,
  Standing,
  TallyChange
} from '../../analysis/diff/comparison'
import { count, describeGrowth, signed } from '../cells'
import { describeOutcome } from '../report'
import { ratio, tabulate, type Card, type Fact, type Outline, type Table } from './outline'
import { problemTable } from './survey'

export function outlineComparison(comparison: Comparison, focused: boolean): Outline {
  const { before, after, growth, methods, table, budget } = comparison
  const withCode = methods.filter((change) => change.before ?? change.after)
  // Where there is code, the profiles of everything that was never compiled would bury it.
  const telling = before.compilations + after.compilations > 0 ? withCode : methods
  // The card of a single method says the same.
  const shown = focused && methods.length === 1 ? 'on-request' : undefined
  const tally = (status: string): number => withCode.filter((change) => change.status === status).length
  const facts: Fact[] = [
    { label: 'Before', value: `${count(before.bytes)} bytes` },
    { label: 'After', value: `${count(after.bytes)} bytes` },
    {
      label: 'Change',
      value: describeGrowth(growth, before.bytes),
      tone: growth > 0 ? 'bad' : growth < 0 ? 'good' : undefined
    },
    {
      label: 'Methods',
      value: `${tally('changed')} changed, ${tally('added')} added, ${tally('removed')} removed, ${count(comparison.unchanged)} unchanged`
    }
  ]
  if (budget) {
    const isMet = budget.breaches.length === 0
    facts.push({
      label: 'Budget',
      value: `${isMet ? 'met' : 'exceeded'}: ${budget.limits}`,
      tone: isMet ? 'good' : 'bad'
    })
  }
  const tableNote =
    table && `From Dart's own tables: ${describeGrowth(table.bytes.after - table.bytes.before, table.bytes.before)}.`
  return {
    title: `${before.name} → ${after.name}`,
    facts,
    notes: notesOn(comparison),
    tables: [
      breachTable(budget?.breaches ?? []),
      raceTable(comparison.races),
      methodChangeTable(withCode),
      {
        ...tallyChangeTable('ops', 'Change by op', 'Op', comparison.ops),
        total: ['total', before.bytes, after.bytes, growth, null, null, null],
        shown
      },
      {
        ...tallyChangeTable('program-ops', 'Change by op in the whole program', 'Op', table?.ops ?? []),
        note: tableNote ?? undefined
      },
      { ...profileChangeTable(telling), id: '', shown },
      { ...profileChangeTable(methods), shown: 'on-request' },
      counterChangeTable(comparison.counters),
      problemTable(comparison.problems)
    ],
    mainTables: ['methods', 'profiles', 'counters'],
    cards: (focused ? methods : telling).map((change) => (): Card => cardOf(change))
  }
}

function notesOn({ before, after, methods, counters, ops, table }: Comparison): string[] {
  const isSame =
    methods.every(({ status }) => status === 'same') && counters.length + ops.length + (table?.ops.length ?? 0) === 0
  const notes = isSame ? ['No change.'] : []
  if (before.supersededBytes + after.supersededBytes === 0) return notes
  return [
    ...notes,
    'Where a method was compiled again at one tier, its last compilation stands for it. That leaves out ' +
      `${count(before.supersededBytes)} bytes before and ${count(after.supersededBytes)} after.`
  ]
}

function breachTable(breaches: readonly Breach[]): Table {
  return tabulate({ id: 'budget', title: 'Over budget' }, breaches, [
    ['Where', 'text', (breach) => breach.method ?? 'in total'],
    ['Growth', 'change', (breach) => breach.growth],
    ['Allowed', 'change', (breach) => breach.allowed]
  ])
}

function raceTable(races: readonly Sides<Lap>[]): Table {
  const laps = races.flatMap(({ before, after }) => [before, after])
  const note = 'The counts include callees, and need native code.'
  return tabulate({ id: 'runs', title: 'On the same arguments', note }, laps, [
    ['Call', 'text', (lap) => lap.run.call],
    ['Result', 'text', (lap) => describeOutcome(lap.run)],
    ['Executed', 'count', (lap) => lap.instructions],
    ['Loads', 'count', (lap) => lap.loads],
    ['Stores', 'count', (lap) => lap.stores]
  ])
}

function methodChangeTable(methods: readonly MethodChange[]): Table {
  return tabulate({ id: 'methods', title: 'Change by method', chart: 'Change' }, methods, [
    ['Method', 'text', nameOf],
    ['Compiler', 'text', ({ variant }) => (variant === 'lir' ? null : variant)],
    ['Status', 'text', (change) => change.status],
    ['Before', 'count', (change) => change.before?.bytes],
    ['After', 'count', (change) => change.after?.bytes],
    ['Change', 'change', (change) => change.growth],
    ['Relative', 'share', ({ growth, before, after }) => (before && after ? ratio(growth, before.bytes) : null)],
    ['Why', 'text', reasonsOf]
  ])
}

function nameOf({ method, before }: MethodChange): string {
  return before && before.method !== method ? `${before.method} → ${method}` : method
}

/** The ops that changed most, what changed in the profile, and which compilation is meant. */
export function reasonsOf(change: MethodChange): string {
  const ops = change.status === 'changed' ? change.ops.filter(({ growth }) => growth !== 0).slice(0, 2) : []
  const profile = new Set(change.profile.filter(({ at }) => at !== null).map(({ subject }) => subject))
  const reasons = [
    ops.map(({ name, growth }) => `${name} ${signed(growth)}`).join(', '),
    profile.size > 0 && `changed ${[...profile].join(', ')}`,
    describeStanding('before', change.before),
    describeStanding('after', change.after)
  ]
  return reasons.filter(Boolean).join('; ')
}

function describeStanding(side: string, standing: Standing | null): string {
  if (!standing?.superseded.length) return ''
  const id = standing.compileId === null ? '' : ` (#${standing.compileId})`
  return `${side}: last of ${standing.superseded.length + 1} compilations${id}`
}

function tallyChangeTable(id: string, title: string, noun: string, changes: readonly TallyChange[]): Table {
  return tabulate({ id, title, chart: 'Change' }, changes, [
    [noun, 'text', (change) => change.name],
    ['Before', 'count', (change) => change.bytes.before],
    ['After', 'count', (change) => change.bytes.after],
    ['Change', 'change', (change) => change.growth],
    ['Count', 'change', (change) => change.count.after - change.count.before],
    ['More of them', 'change', (change) => change.fromCount],
    ['Bigger each', 'change', (change) => change.fromSize]
  ])
}

/** A method's tiers share its profile, so each method is listed once. */
function profileChangeTable(methods: readonly MethodChange[]): Table {
  const profiles = new Map(
    methods.filter(({ profile }) => profile.length > 0).map((each) => [each.method, each.profile])
  )
  const rows = [...profiles].flatMap(([method, changes]) =>
    changes.filter(({ at }) => at !== null).map((change) => ({ ...change, method }))
  )
  return profileRows(rows)
}

function profileRows(rows: readonly (ProfileChange & { method?: string })[]): Table {
  return tabulate({ id: 'profiles', title: 'Changes in profiles' }, rows, [
    ['Method', 'text', (row) => row.method],
    ['At', 'id', (row) => row.at],
    ['What', 'text', (row) => row.subject],
    ['Before', 'text', (row) => row.before],
    ['After', 'text', (row) => row.after]
  ])
}

function counterChangeTable(counters: readonly CounterChange[]): Table {
  return tabulate({ id: 'counters', title: 'Changes in counters' }, counters, [
    ['Group', 'text', (change) => change.group],
    ['Counter', 'text', (change) => change.name],
    ['Before', 'count', (change) => change.before],
    ['After', 'count', (change) => change.after],
    ['Change', 'change', ({ before, after }) => (after ?? 0n) - (before ?? 0n)]
  ])
}

function cardOf(change: MethodChange): Card {
  const { before, after, variant, status, growth } = change
  const sizes = `${count(before?.bytes ?? 0)} → ${count(after?.bytes ?? 0)} bytes`
  const standings = [describeStanding('before', before), describeStanding('after', after)]
  return {
    title: nameOf(change),
    summary: [variant, status, sizes, describeGrowth(growth, before?.bytes ?? 0), ...standings]
      .filter(Boolean)
      .join(' · '),
    left: [tallyChangeTable('', 'Change by op', 'Op', change.ops)],
    right: [
      profileRows(change.profile),
      counterChangeTable(change.counters),
      { ...tallyChangeTable('', 'Change by mnemonic', 'Mnemonic', change.mnemonics), shown: 'in-html' }
    ],
    code: change.code
  }
}
