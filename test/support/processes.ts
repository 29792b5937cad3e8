import { execFileSync } from 'node:child_process'
import { createInterface } from 'node:readline'
import type { Readable } from 'node:stream'
import { expect } from 'vitest'

/** Zombies are left out: an orphan that has died stays one where nothing reaps it, as in a container. */
function livingProcesses() {
  const table = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' })
  return Array.from(table.matchAll(/^ *(\d+) +(\d+) +[^Z ]\S* +(.*)/gm), ([, pid, parent, command]) => ({
    pid: Number(pid),
    parent: Number(parent),
    command
  }))
}

export function descendantsOf(pid: number, all = livingProcesses()): typeof all {
  return all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...descendantsOf(child.pid, all)])
}

export function expectEnded(processes: { pid: number }[]) {
  const left = () => livingProcesses().filter(({ pid }) => processes.some((each) => each.pid === pid))
  return expect.poll(left, { timeout: 30_000, interval: 200 }).toEqual([])
}

/** The first match in a stream that goes on being drained. */
export function firstMatch(stream: Readable, pattern: RegExp) {
  const lines: string[] = []
  return new Promise<string>((resolve, reject) =>
    createInterface(stream)
      .on('line', (line) => (pattern.test(line) ? resolve(pattern.exec(line)![0]) : lines.push(line)))
      .on('close', () => reject(new Error(`The output ended without ${pattern}:\n${lines.join('\n')}`)))
  )
}
