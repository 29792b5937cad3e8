import { type Stats, statSync } from 'node:fs'
import { resolve } from 'node:path'
import type { FSWatcher } from 'chokidar'
import type { Problem } from '../../model/problem'
import { isInside } from '../path-guard'
import { type FoundFile, identify, isMissing, isNeverADump, problemOf, problemOfLoop, walk } from './walk'

export interface RootListener {
  /** The file is new, or may have changed. */
  found(file: FoundFile): void
  lost(path: string): void
  /** Its `kind` or its `problems` changed. */
  changed(): void
  notice(message: string): void
}

const OUT_OF_WATCHES = ['ENOSPC', 'EMFILE', 'ENFILE']
const POLLING_MILLISECONDS = 500

/** A path that the user opened, and the files that it stands for as they come and go. */
export class Root {
  kind: 'folder' | 'file' | 'missing' = 'missing'
  readonly files = new Set<string>()
  readonly problems = new Map<string, Problem>()
  private watcher: FSWatcher | null = null
  private polling = false
  private closed = false
  /** Scans and events are dealt with one at a time, in the order in which they came. */
  private turn: Promise<void> = Promise.resolve()

  constructor(
    readonly path: string,
    private readonly listener: RootListener
  ) {}

  scan(): Promise<void> {
    return this.inTurn(async () => {
      const { files, problems } = await this.list()
      if (this.closed) return
      const present = new Set(files.map(({ path }) => path))
      for (const path of this.files) if (!present.has(path)) this.lose(path)
      for (const file of files) this.find(file)
      this.problems.clear()
      for (const problem of problems) this.problems.set(problem.file, problem)
      this.listener.changed()
    })
  }

  /** Scans once the watches are in place, so that no write falls between the two. */
  async watch(): Promise<void> {
    const chokidar = await import('chokidar')
    if (this.closed) return
    const watcher = chokidar.watch(this.path, {
      ignored: (path, stats) => this.ignores(path, stats),
      ignoreInitial: true,
      // The scan reports these, with their paths.
      ignorePermissionErrors: true,
      atomic: false,
      ...(this.polling && { backend: 'polling', pollingInterval: POLLING_MILLISECONDS })
    })
    this.watcher = watcher
    watcher.on('all', (_, path) => void this.inTurn(() => this.look(path)))
    watcher.on('error', (error) => this.fail(error as NodeJS.ErrnoException))
    await new Promise<void>((proceed) => {
      this.stopWaiting = proceed
      watcher.once('ready', proceed)
    })
    await this.scan()
  }

  async close(): Promise<void> {
    this.closed = true
    for (const path of this.files) this.lose(path)
    await this.stopWatching()
  }

  /** A watcher that is closed early never gets ready. */
  private stopWaiting = (): void => {}

  private async stopWatching(): Promise<void> {
    this.stopWaiting()
    await this.watcher?.close()
  }

  /** A link to a folder above would have the watcher take in all of that folder. */
  private ignores(path: string, stats: Stats | undefined): boolean {
    if (isInside(this.path, path)) return false
    const loop = stats && !stats.isFile() ? problemOfLoop(path) : null
    if (loop) this.complain(loop)
    return loop !== null || isNeverADump(path)
  }

  private fail(error: NodeJS.ErrnoException): void {
    if (!OUT_OF_WATCHES.includes(error.code ?? '')) {
      if (!isMissing(error)) this.complain(problemOf(error.path ?? this.path, error))
    } else if (!this.polling) {
      this.polling = true
      this.listener.notice(
        `The system has run out of file watches, so ${this.path} is polled instead. On Linux, raise fs.inotify.max_user_watches.`
      )
      void this.stopWatching().then(() => this.watch())
    }
  }

  private async list(): Promise<{ files: FoundFile[]; problems: Problem[] }> {
    try {
      const stats = statSync(this.path)
      this.kind = stats.isDirectory() ? 'folder' : 'file'
      return stats.isDirectory() ? await walk(this.path) : { files: [identify(this.path, stats)], problems: [] }
    } catch (error) {
      this.kind = 'missing'
      return { files: [], problems: isMissing(error) ? [] : [problemOf(this.path, error)] }
    }
  }

  /** An event says only where to look: by now the path may be anything. */
  private look(path: string): void {
    if (this.closed) return
    try {
      const stats = statSync(path)
      this.noteKind(path, stats)
      if (stats.isFile() && isInside(path, this.path)) this.find(identify(path, stats))
      else this.lose(path)
    } catch (error) {
      this.noteKind(path, null)
      this.lose(path)
      if (!isMissing(error)) this.complain(problemOf(path, error))
      else if (this.problems.delete(path)) this.listener.changed()
    }
  }

  private noteKind(path: string, stats: Stats | null): void {
    if (resolve(path) !== resolve(this.path)) return
    this.kind = stats === null ? 'missing' : stats.isDirectory() ? 'folder' : 'file'
    this.listener.changed()
  }

  private find(file: FoundFile): void {
    this.files.add(file.path)
    this.listener.found(file)
  }

  private lose(path: string): void {
    if (this.files.delete(path)) this.listener.lost(path)
  }

  private complain(problem: Problem): void {
    if (this.problems.has(problem.file)) return
    this.problems.set(problem.file, problem)
    this.listener.changed()
  }

  private inTurn(work: () => void | Promise<void>): Promise<void> {
    this.turn = this.turn.then(work)
    return this.turn
  }
}
