import { expect, test } from 'vitest'
import { fixture, scratchDump } from '../../support/dump-files'

const { read } = scratchDump()
const LOG = fixture('hotspot/jdk17.log')
const DASHES = '-'.repeat(72)

async function profileOf(text: string, member: string) {
  return (await read(text)).profiles.find(({ method }) => method.member === member)!
}

async function sitesOf(...lines: string[]) {
  const header = [
    DASHES,
    'demo.A::f()V',
    '  interpreter_invocation_count: 7 ',
    '  backedge_counter: 0 ',
    '  mdo size: 400 bytes',
    ''
  ]
  const { profiles, problems } = await read([...header, ...lines, '2000 return', DASHES, ''].join('\n'))
  expect(problems).toEqual([])
  return profiles[0].sites
}

test('reads a virtual call beside its bytecode', async () => {
  expect(await profileOf(LOG, 'mega')).toMatchObject({
    method: { name: 'demo.Workload.mega(Workload$Shape)', bytecodeBytes: 7 },
    invocations: 5376,
    backedges: 0,
    decompiles: 0,
    sites: [
      {
        at: 1,
        kind: 'VirtualCallData',
        text: 'invokeinterface 2 <demo/Workload$Shape.area()D>',
        count: 3072,
        nonprofiledCount: 0,
        receivers: [
          { name: 'demo.Workload$Rect', count: 1024 },
          { name: 'demo.Workload$Door', count: 1024 }
        ],
        methods: null
      }
    ]
  })
})

test('reads branches, traps and the keys of a switch', async () => {
  expect((await profileOf(LOG, 'surprise')).sites).toMatchObject([
    { taken: 5120, notTaken: 5121, traps: ['intrinsic_or_type_checked_inlining recompiled'] }
  ])
  const [{ cases }] = (await profileOf(LOG, 'sparse')).sites
  expect(cases?.map(({ name }) => name)).toEqual(['default', '1', '100', '10000'])
})

test('corrects wrapped counts and their ratios', async () => {
  const [first, , passing, last] = (await profileOf(LOG, 'classify')).sites
  expect(first).toMatchObject({ count: -2560, nullSeen: true })
  expect(last.corrections).toMatchObject([
    { subject: 'count', printed: '4294966016', corrected: '-1280' },
    { subject: 'ratio of demo.Workload$Circle', printed: 'inf', corrected: '1.00' }
  ])
  expect(passing.corrections).toBeUndefined()
})

test('leaves the positive counts of JDK 25 alone', async () => {
  const [site] = (await profileOf(fixture('hotspot/jdk25.xml'), 'classify')).sites
  expect([site.count, site.nonprofiledCount, site.corrections]).toEqual([1280, null, undefined])
})

test('corrects the ratios of methods', async () => {
  const [site] = (await profileOf(fixture('hotspot/method-entries.log'), 'oneTarget')).sites
  expect(site.methods).toEqual([{ name: 'demo.Dispatch$Animal.legs()', count: 337952 }])
  expect(site.corrections).toMatchObject([{ printed: '0.75', corrected: '1.00' }])
})

test.each([
  ['classify', 'unknown (null seen)'],
  ['mono', 'demo.Workload$Circle']
])('reads the parameter types of %s', async (member, seen) => {
  const [site] = (await profileOf(fixture('hotspot/types.log'), member)).sites
  expect(site).toMatchObject({ kind: 'ParametersTypeData', types: [{ slot: 'parameter 0', seen }] })
})

test('reads crowded columns, arrays, call types and rare records', async () => {
  const sites = await sitesOf(
    '1225 invokevirtual 9 <java/lang/Object.equals(Ljava/lang/Object;)Z> ',
    '  1024bci: 1225VirtualCallData     trap/ demo.B::g(class_check recompiled) count(0) nonprofiled_count(0) entries(2)',
    "                                    'java/lang/Object'[][](3 0,75)",
    '                                    {type array long}(1 0,25)',
    '                                    method_entries(0)',
    '                argument types      0: stack(1) {type array byte}',
    '                return type         none (null seen)',
    '1230 ret 2',
    '  1100bci: 1230RetData             count(4) entries(1)',
    '                                    bci(17: count(4) displacement(-80))',
    '1232 iaload',
    '  2672bci: 1232BitData             trap(range_check) '
  )
  expect(sites).toMatchObject([
    {
      at: 1225,
      receivers: [{ name: 'java.lang.Object[][]' }, { name: 'long[]' }],
      methods: null,
      traps: ['class_check recompiled in demo.B::g'],
      types: [
        { slot: 'argument 0', seen: 'byte[]' },
        { slot: 'return', seen: 'none (null seen)' }
      ]
    },
    { at: 1230, kind: 'RetData', count: 4 },
    { at: 1232, kind: 'BitData', text: 'iaload', traps: ['range_check'] }
  ])
})

test.each([DASHES, 'bci: 3', 'two\n7 lines', "'x'(1 1.00)", 'count(1) displacement(2)'])(
  'is not misled by the constant %j',
  async (constant) => {
    const sites = await sitesOf(
      '1 invokevirtual 2 <demo/A.g()V>',
      '  0   bci: 1    VirtualCallData     count(5) entries(0)',
      `4 fast_aldc ${constant}`,
      '7 goto 2000',
      '  32  bci: 7    JumpData            taken(9) displacement(56)'
    )
    expect(sites).toMatchObject([
      { count: 5, receivers: [] },
      { text: 'goto 2000', taken: 9 }
    ])
  }
)

test.each(['<85>', 'progress: 87 done\n'])('reads around %j between fields', async (output) => {
  const numbers = async (text: string) =>
    (await read(text)).profiles.flatMap(({ sites }) =>
      sites.map((site) => [site.at, site.count, site.taken, site.receivers])
    )
  const mixed = LOG.replace(/(?<= )(?=taken\(\d+\) d|count\(|not taken|[A-Z]\w+Data )|(?<=')(?=\(\d)/g, output)
  expect(await numbers(mixed)).toEqual(await numbers(LOG))
})

test.each([
  ['a row', "'demo/Workload$Door'(1024 0.20)", 'VirtualCallData     count(3072)'],
  ['a field', 'not taken(5121)', 'taken(5120)']
])('a record that lost %s costs that record', async (_, lost, blamed) => {
  const count = async (text: string) => (await read(text)).profiles.flatMap(({ sites }) => sites).length
  const text = LOG.replace(lost, '')
  expect(await count(text)).toBe((await count(LOG)) - 1)
  expect((await read(text)).problems).toMatchObject([
    { line: text.split('\n').findIndex((line) => line.includes(blamed)) + 1 }
  ])
})

test('a last profile counts once it has reached its last return', async () => {
  const upTo = async (end: string) =>
    (await read(LOG.slice(0, LOG.indexOf(end) + end.length))).profiles.at(-1)?.method.member
  expect(await upTo('idiv\n10 ireturn\n')).toBe('sparse')
  expect(await upTo('iadd\n14 ireturn\n')).toBe('surprise')
})

test("reads the layout of Lirscope's own reports", async () => {
  const { profiles, problems } = await read(`${DASHES}
Shapes.total
  interpreter_invocation_count:           1
  backedge_counter:                       5

12 a = call area(s)
  0   bci: 12   VirtualCallData     count(0) nonprofiled_count(0) entries(1)
                                    'Rect'(5 1.00)
                                    method_entries(1)
                                    'Rect.area'(5 1.00)
${DASHES}
`)
  expect(problems).toEqual([])
  expect(profiles).toMatchObject([
    {
      method: { name: 'Shapes.total', bytecodeBytes: null },
      sites: [{ at: 12, methods: [{ name: 'Rect.area', count: 5 }] }]
    }
  ])
})

test.each([DASHES, 'Compiled method (c1) 7', 'two\nbegin_compilation\nlines'])(
  'the string constant %j does not end the profile',
  async (constant) => {
    const sites = await sitesOf(
      `0 fast_aldc ${constant}`,
      '2 goto 2000',
      '  0   bci: 2    JumpData  taken(9) displacement(24)'
    )
    expect(sites).toMatchObject([{ at: 2, taken: 9 }])
  }
)

test('the size of the bytecode is found before much other output', async () => {
  const inlining = '                              @ 9   java.lang.Object::<init> (1 bytes)   inline\n'.repeat(20)
  const sizes = async (text: string) => (await read(text)).profiles.map(({ method }) => method.bytecodeBytes)
  expect(await sizes(LOG.replaceAll(`\n${DASHES}\n`, `\n${inlining}${DASHES}\n`))).toEqual(await sizes(LOG))
})
