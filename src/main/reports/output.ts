import { createWriteStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import { dirname } from 'node:path'
import { Readable, type Writable } from 'node:stream'
import { pipeline } from 'node:stream/promises'

const BATCH_LENGTH = 1 << 16

/** Leaves the stream open. */
export async function writeToStream(stream: Writable, pieces: Iterable<string>): Promise<void> {
  for (const batch of batches(pieces)) {
    await new Promise<void>((resolve, reject) => stream.write(batch, (error) => (error ? reject(error) : resolve())))
  }
}

/** A file is replaced at once or not at all. A device or a pipe cannot be replaced, and is written to. */
export async function writeToFile(path: string, pieces: Iterable<string>): Promise<void> {
  // A format that fails does so before the file is touched.
  const content = Readable.from(Array.from(batches(pieces), (batch) => Buffer.from(batch)))
  // Left to itself, the library would create a mistyped folder.
  await stat(dirname(path))
  const target = await stat(path).catch(() => null)
  if (target && !target.isFile()) return pipeline(content, createWriteStream(path))
  const { writeFile } = await import('atomically')
  // The library dies of this signal, where Node would let the write fail with "file too large".
  if (!process.listeners('SIGXFSZ').includes(ignore)) process.on('SIGXFSZ', ignore)
  await writeFile(path, content, { timeout: 1000 })
}

function ignore(): void {}

function* batches(pieces: Iterable<string>): Iterable<string> {
  let batch = ''
  for (const piece of pieces) {
    batch += piece
    if (batch.length < BATCH_LENGTH) continue
    yield batch
    batch = ''
  }
  if (batch) yield batch
}
