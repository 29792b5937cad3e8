import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'

/** A folder with these files, for the length of the test. */
export function folderWith(files: Record<string, string | Buffer> = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'lirscope-dumps-')))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }))
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), text)
  }
  return folder
}

/** What HotSpot prints for `demo.Made.NAME()`, compiled to four `nop`s. */
export function codeRecord(name: string, compileId = 1) {
  return `Compiled method (c2) 180 ${compileId}       4       demo.Made::${name} (1 bytes)
 total in heap  [0x00007f0000000000,0x00007f0000000104] = 260
 main code      [0x00007f0000000100,0x00007f0000000104] = 4

[MachCode]
[Verified Entry Point]
  # {method} {0x00007fcf430155e8} '${name}' '()V' in 'demo/Made'
  0x00007f0000000100: 9090 9090 
[/MachCode]

`
}

/** What HotSpot prints at exit for methods such as `demo.Made::first`, given with their invocations. */
export function methodData(methods: Iterable<[name: string, invocations: number]>) {
  const rule = '-'.repeat(72)
  const records = Array.from(
    methods,
    ([name, invocations]) => `${rule}
static ${name}()V
  interpreter_invocation_count: ${invocations}
  invocation_counter: ${invocations}
  backedge_counter: 0
  decompile_count: 0
  mdo size: 8 bytes

0 return
`
  )
  return `${records.join('')}${rule}\nTotal MDO size: ${8 * records.length} bytes\n`
}
