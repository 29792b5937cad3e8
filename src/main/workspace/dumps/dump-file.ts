import { appendContents, countItems } from '../../importers/append'
import type { ImportResult } from '../../importers/import-file'
import { type Contents, emptyContents } from '../../model/contents'
import { Compactor } from './compact'
import { withPackedSites } from './packed-sites'
import type { Reading, ReadJob } from './read-files'

/** What is known of one file, as it is read, grows and is written anew. */
export class DumpFile {
  /** The opened paths that it lies under. */
  readonly roots = new Set<object>()
  /** These three are as the file was last found, which may be ahead of what has been read. */
  identity = ''
  version = ''
  sizeBytes = 0
  /** `other` until some reading says otherwise. */
  kind: ImportResult['kind'] = 'other'
  private kept: Contents
  private tail: Contents
  private whole: Contents | null = null
  private job: ReadJob
  /** Set from a reading's first part to its end. */
  private compactor: Compactor | null = null

  constructor(readonly path: string) {
    this.kept = this.tail = emptyContents(path)
    this.job = { path, version: null, resume: null }
  }

  get unreadBytes(): number {
    const readBytes = this.job.resume?.sizeBytes ?? 0
    return this.sizeBytes >= readBytes ? this.sizeBytes - readBytes : this.sizeBytes
  }

  get isEmpty(): boolean {
    return countItems(this.contents) === this.contents.problems.length
  }

  /** A new object after each change; those given out earlier stay as they were. */
  get contents(): Contents {
    if (!this.whole) {
      this.whole = emptyContents(this.path)
      appendContents(this.whole, this.kept)
      appendContents(this.whole, this.tail)
    }
    return this.whole
  }

  startReading(): ReadJob {
    this.compactor = null
    return this.job
  }

  take(reading: Extract<Reading, { type: 'part' | 'finished' }>): void {
    if (reading.type === 'part') {
      this.append(reading.contents, reading.resumed, reading.packedSites)
      this.kind = 'dump'
      return
    }
    const { contents, resumed, tail, resume, kind } = reading.result
    this.append(contents, resumed)
    this.compactor = null
    this.tail = tail
    this.kind = kind
    this.job = { path: this.path, version: kind === 'unreadable' ? null : reading.version, resume }
  }

  fail(message: string): void {
    this.tail = { ...emptyContents(this.path), problems: [{ file: this.path, line: null, severity: 'error', message }] }
    this.kind = 'unreadable'
    this.whole = null
  }

  private append(contents: Contents, resumed: boolean, packedSites: Uint8Array[] | null = null): void {
    if (!this.compactor) {
      this.compactor = new Compactor()
      this.tail = emptyContents(this.path)
      if (!resumed) this.kept = emptyContents(this.path)
      // Should this reading be cut short, the old resume point would bring its parts a second time.
      this.job = { path: this.path, version: null, resume: null }
    }
    this.compactor.compact(contents)
    if (packedSites) contents.profiles = withPackedSites(contents.profiles, packedSites)
    appendContents(this.kept, contents)
    this.whole = null
  }
}
