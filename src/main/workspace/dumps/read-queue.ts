import { sumBy } from '../../model/collections'
import type { DumpFile } from './dump-file'
import type { Reading } from './read-files'
import type { Readers } from './readers'

/** Of the work since the queue was last empty. */
export interface Progress {
  doneBytes: number
  totalBytes: number
  doneFiles: number
  totalFiles: number
}

export interface QueueListener {
  /** The file's contents are new. `wasDump` is false if it gave nothing before. */
  updated(file: DumpFile, wasDump: boolean): void
  progressed(): void
  notice(message: string): void
}

interface Share {
  /** What the file adds to the progress, and how much of that is done. */
  totalBytes: number
  doneBytes: number
  cost: number
}

interface Task {
  files: Map<DumpFile, Share>
  isLarge: boolean
  abort: AbortController
}

/** Small files travel together, up to these bounds; a larger one has a task to itself. */
const TASK_BYTES = 8 * 2 ** 20
const TASK_FILES = 64
/** While the work at hand and the file are both below this, saving memory is not worth the time. */
const FRUGAL_COST = 128 * 2 ** 20

/** Reads each file that is handed in, never twice at once, and again if it was handed in meanwhile. */
export class ReadQueue {
  /** Null when there is nothing to do. */
  progress: Progress | null = null
  /** Files whose reading the user cancelled. They stay as they are until `resume`. */
  readonly cancelled = new Set<DumpFile>()
  private readonly waiting = { small: new Map<DumpFile, Share>(), large: new Map<DumpFile, Share>() }
  private readonly tasks = new Set<Task>()
  private readonly taskOf = new Map<DumpFile, Task>()
  private readonly changedMeanwhile = new Set<DumpFile>()
  /** Files that a thread died over. A second death is blamed on the file. */
  private readonly suspects = new WeakSet<DumpFile>()
  /** Of the files that `progress` counts. */
  private cost = 0
  private scheduled = false

  /** @param reservedLanes Lanes that large files may not take, so that small ones never wait for them. */
  constructor(
    private readonly chooseReaders: (cost: number) => Readers,
    private readonly reservedLanes: number,
    private readonly listener: QueueListener
  ) {}

  add(file: DumpFile): void {
    if (this.cancelled.has(file)) return
    if (this.taskOf.has(file)) return void this.changedMeanwhile.add(file)
    this.unqueue(file)
    this.cost += file.cost
    const totalBytes = file.unreadBytes
    this.waiting[totalBytes > TASK_BYTES ? 'large' : 'small'].set(file, { totalBytes, doneBytes: 0, cost: file.cost })
    this.progress ??= { doneBytes: 0, totalBytes: 0, doneFiles: 0, totalFiles: 0 }
    this.progress.totalBytes += totalBytes
    this.progress.totalFiles++
    this.schedule()
  }

  delete(file: DumpFile): void {
    this.unqueue(file)
    this.cancelled.delete(file)
    this.changedMeanwhile.delete(file)
    const task = this.taskOf.get(file)
    if (task?.isLarge) task.abort.abort()
    this.schedule()
  }

  cancel(): void {
    for (const file of [...this.waiting.small.keys(), ...this.waiting.large.keys(), ...this.taskOf.keys()]) {
      this.unqueue(file)
      this.cancelled.add(file)
    }
    this.changedMeanwhile.clear()
    for (const task of this.tasks) task.abort.abort()
    this.schedule()
  }

  resume(): void {
    const files = [...this.cancelled]
    this.cancelled.clear()
    for (const file of files) this.add(file)
  }

  private unqueue(file: DumpFile): void {
    for (const queue of Object.values(this.waiting)) {
      const share = queue.get(file)
      if (!share || !this.progress) continue
      queue.delete(file)
      this.cost -= share.cost
      this.progress.totalBytes -= share.totalBytes
      this.progress.totalFiles--
    }
  }

  /** Waits a moment, so that a whole scan is in the queue before tasks are cut from it. */
  private schedule(): void {
    if (this.scheduled) return
    this.scheduled = true
    setImmediate(() => {
      this.scheduled = false
      this.dispatch()
    })
  }

  private dispatch(): void {
    if (!this.progress) return
    const readers = this.chooseReaders(this.cost)
    while (this.tasks.size < readers.lanes) {
      const largeTasks = [...this.tasks].filter((task) => task.isLarge).length
      const isLarge = this.waiting.large.size > 0 && largeTasks < readers.lanes - this.reservedLanes
      if (!isLarge && this.tasks.size > largeTasks && !fillsTask(this.waiting.small)) break
      const files = isLarge ? takeCostliest(this.waiting.large) : takeSome(this.waiting.small)
      if (files.size === 0) break
      void this.run({ files, isLarge, abort: new AbortController() }, readers)
    }
    if (this.tasks.size === 0) {
      this.progress = null
      this.cost = 0
    }
    this.listener.progressed()
  }

  private async run(task: Task, readers: Readers): Promise<void> {
    const byPath = new Map(Array.from(task.files.keys(), (file) => [file.path, file]))
    const jobs = Array.from(task.files.keys(), (file) =>
      file.startReading(Math.max(this.cost, file.sizeBytes) > FRUGAL_COST)
    )
    this.tasks.add(task)
    for (const file of task.files.keys()) this.taskOf.set(file, task)
    const tell = (reading: Reading): void => {
      const file = byPath.get(reading.path)
      if (file && !task.abort.signal.aborted) this.take(task, file, reading)
    }
    try {
      await readers.read(jobs, tell, task.abort.signal)
    } catch (error) {
      if (!task.abort.signal.aborted) this.recover(task, error)
    }
    for (const file of task.files.keys()) this.finish(task, file)
    this.tasks.delete(task)
    this.schedule()
  }

  private take(task: Task, file: DumpFile, reading: Reading): void {
    if (reading.type === 'part' || reading.type === 'finished') {
      const wasDump = file.kind !== 'other'
      if (file.take(reading)) this.listener.updated(file, wasDump)
    }
    if (reading.type === 'progress') {
      this.advance(task, file, (share) => reading.doneBytes - (file.sizeBytes - share.totalBytes))
    } else if (reading.type !== 'part') {
      this.suspects.delete(file)
      this.finish(task, file)
    }
    this.listener.progressed()
  }

  private advance(task: Task, file: DumpFile, doneBytesOf: (share: Share) => number): void {
    const share = task.files.get(file)
    if (!share || !this.progress) return
    const doneBytes = Math.min(Math.max(doneBytesOf(share), share.doneBytes), share.totalBytes)
    this.progress.doneBytes += doneBytes - share.doneBytes
    share.doneBytes = doneBytes
  }

  private finish(task: Task, file: DumpFile): void {
    this.advance(task, file, (share) => share.totalBytes)
    if (this.progress) this.progress.doneFiles++
    task.files.delete(file)
    this.taskOf.delete(file)
    if (this.changedMeanwhile.delete(file)) this.add(file)
  }

  /** A task's first unfinished file is the one that was being read. */
  private recover(task: Task, error: unknown): void {
    const [current] = task.files.keys()
    if (!current) return
    const cause = error instanceof Error ? error.message : String(error)
    for (const file of task.files.keys()) this.changedMeanwhile.add(file)
    if (this.suspects.delete(current)) {
      this.changedMeanwhile.delete(current)
      current.fail(`The reader stopped twice on this file (${cause}).`)
      this.listener.updated(current, true)
    } else {
      this.suspects.add(current)
      this.listener.notice(`The reader stopped on ${current.path} (${cause}). It has been restarted.`)
    }
  }
}

/** While files trickle in, one thread keeps up with them at less cost than several. */
function fillsTask(queue: ReadonlyMap<DumpFile, Share>): boolean {
  return queue.size >= TASK_FILES || sumBy([...queue.values()], (share) => share.totalBytes) > TASK_BYTES / 4
}

/** The longest task must not be the last, or the other threads stand idle. */
function takeCostliest(queue: Map<DumpFile, Share>): Map<DumpFile, Share> {
  const costliest = [...queue].reduce((most, each) => (each[1].cost > most[1].cost ? each : most))
  queue.delete(costliest[0])
  return new Map([costliest])
}

function takeSome(queue: Map<DumpFile, Share>): Map<DumpFile, Share> {
  const taken = new Map<DumpFile, Share>()
  let bytes = 0
  for (const [file, share] of queue) {
    taken.set(file, share)
    queue.delete(file)
    bytes += share.totalBytes
    if (bytes > TASK_BYTES || taken.size === TASK_FILES) break
  }
  return taken
}
