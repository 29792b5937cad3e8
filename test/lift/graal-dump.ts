import { folderWith } from '../support/dumps'

/**
 * The smallest `.cfg` that has this final LIR. A line that ends in a colon starts a block, whose label takes the
 * registers in parentheses. Every op gets one byte of code.
 */
export function graalDump(method: string, lir: string, id = 1) {
  const lines = lir.trim().split(/\s*\n\s*/)
  const comments = lines.flatMap((line, offset) => {
    const [, block, incoming = ''] = /^(B\d+)(?:\((.*)\))?:$/.exec(line) ?? []
    const texts = block ? [`block ${block} null`, `${offset} [${incoming}] = LABEL numbPhis: 0`] : [`${offset} ${line}`]
    return texts.map((text) => `  Comment ${offset} ${text}  <||@`)
  })
  const title = `HotSpotCompilation-${id}[${method}]`
  return `begin_compilation
  name " ${title}"
  method "${title}"
  date 0
end_compilation
begin_cfg
  name "After code generation"
end_cfg
begin_nmethod
  <<<HexCodeFile
  Platform AMD64 64  <||@
  HexCode 0 ${'90'.repeat(lines.length)}  <||@
${comments.join('\n')}
  HexCodeFile>>> <|@
end_nmethod
`
}

/** One file for each method, by its full name. */
export function writeDumps(methods: Record<string, string>) {
  const files = Object.entries(methods).map(([method, lir], at) => [`${at + 1}.cfg`, graalDump(method, lir, at + 1)])
  return folderWith(Object.fromEntries(files))
}

export const returning = (value: string) => `RETURN (savedRbp: rbp|QWORD, value: ${value}) isStub: false`

export const branching = (condition: string, yes: string, no: string, name = 'BRANCH') =>
  `${name} trueDestinationProbability: 0.5 condition: ${condition} trueDestination: B0 -> ${yes} falseDestination: B0 -> ${no}`

export const calling = (result: string, target: string, inputs: string, kind = 'Static') =>
  `${result} = CALL_DIRECT [${inputs}] [] callTarget: HotSpotMethod<${target}> invokeKind: ${kind} state [bci:3]`

/** Blocks `B1` and `B2`, which return 1 and 0. */
export const YES_OR_NO = `
  B1:
    rax|DWORD = MOVE input: int[1|0x1]
    ${returning('rax|DWORD')}
  B2:
    rax|DWORD = MOVE input: int[0|0x0]
    ${returning('rax|DWORD')}`
