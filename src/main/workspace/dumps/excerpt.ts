import { countLines, nextLine } from '../../importers/lines'
import { TextFile } from '../../importers/text-file'

export interface Excerpt {
  firstLine: number
  lines: string[]
}

const CONTEXT_LINES = 12
const LONGEST_LINE_BYTES = 1000
const CHUNK_BYTES = 2 ** 20

/** The lines around one line of a dump, long ones cut short. It holds one chunk of the file at a time. */
export async function readExcerpt(file: string, line: number): Promise<Excerpt> {
  const firstLine = Math.max(1, line - CONTEXT_LINES)
  const lastLine = line + CONTEXT_LINES
  const lines: Buffer[] = []
  const buffer = Buffer.allocUnsafeSlow(CHUNK_BYTES)
  const text = await TextFile.open(file)
  try {
    for (let current = 1; current <= lastLine;) {
      const chunk = buffer.subarray(0, await text.read(buffer))
      if (chunk.length === 0) break
      const lineEnds = countLines(chunk)
      for (
        let start = 0, at = current;
        current + lineEnds >= firstLine && start < chunk.length && at <= lastLine;
        at++
      ) {
        const piece = chunk.subarray(start, nextLine(chunk, start))
        start += piece.length
        if (at < firstLine) continue
        const earlier = lines[at - firstLine] ?? Buffer.alloc(0)
        const length = Math.min(earlier.length + piece.length, LONGEST_LINE_BYTES + 1)
        lines[at - firstLine] = Buffer.concat([earlier, piece], length)
      }
      current += lineEnds
    }
  } finally {
    await text.close()
  }
  const show = (bytes: Buffer): string => bytes.toString().trimEnd() + (bytes.length > LONGEST_LINE_BYTES ? '…' : '')
  return { firstLine, lines: lines.map(show) }
}
