import { vi } from 'vitest'
import { main } from '../../src/main/hosts/cli/main.ts'

/** Runs the command line in this process, and collects what it writes. */
export async function lirscope(...args: string[]) {
  const written = { stdout: '', stderr: '' }
  const spies = (['stdout', 'stderr'] as const).map((name) =>
    vi.spyOn(process[name].setMaxListeners(0), 'write').mockImplementation((text, done) => {
      written[name] += text
      if (typeof done === 'function') (done as () => void)()
      return true
    })
  )
  const status = await main(args).finally(() => spies.forEach((spy) => spy.mockRestore()))
  return { status, ...written }
}

/** The JSON of a command that must succeed. */
export async function lirscopeJson(...args: string[]) {
  const { status, stdout, stderr } = await lirscope(...args, '--format', 'json')
  if (status !== 0) throw new Error(`Exit status ${status}: ${stderr}`)
  return JSON.parse(stdout)
}
