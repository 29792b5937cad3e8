const LINE_FEED = 0x0a

/** The offset of the line after the one at `offset`, or the end of the bytes. */
export function nextLine(bytes: Buffer, offset: number): number {
  return bytes.indexOf(LINE_FEED, offset) + 1 || bytes.length
}

/** The offset of the line that holds `offset`. */
export function lineStart(bytes: Buffer, offset: number): number {
  return offset === 0 ? 0 : bytes.lastIndexOf(LINE_FEED, offset - 1) + 1
}

/** The offset of the first line, after the opening one, that `test` accepts. Lines come as Latin-1, without their end. */
export function findLine(bytes: Buffer, seenBytes: number, test: (line: string) => boolean): number | null {
  for (let start = seenBytes || nextLine(bytes, 0); start < bytes.length;) {
    const end = nextLine(bytes, start)
    if (test(bytes.toString('latin1', start, end).trimEnd())) return start
    start = end
  }
  return null
}

/** Counts line feeds four bytes at a time: every byte of a dump passes through here, even those that nobody parses. */
export function countLines(bytes: Buffer): number {
  const head = Math.min(-bytes.byteOffset & 3, bytes.length)
  const wordCount = (bytes.length - head) >>> 2
  let count = 0
  for (let index = 0; index < head; index++) if (bytes[index] === LINE_FEED) count++
  for (let index = head + wordCount * 4; index < bytes.length; index++) if (bytes[index] === LINE_FEED) count++
  if (wordCount === 0) return count

  const words = new Int32Array(bytes.buffer, bytes.byteOffset + head, wordCount)
  for (let index = 0; index < wordCount;) {
    // Each byte of `lanes` counts the line feeds in one position of the words, and must not overflow.
    let lanes = 0
    for (const end = Math.min(index + 127, wordCount); index < end; index++) {
      const zeroAtFeeds = words[index] ^ 0x0a0a0a0a
      lanes = (lanes + ((~(((zeroAtFeeds & 0x7f7f7f7f) + 0x7f7f7f7f) | zeroAtFeeds) >>> 7) & 0x01010101)) | 0
    }
    count += (lanes & 0xff) + ((lanes >>> 8) & 0xff) + ((lanes >>> 16) & 0xff) + (lanes >>> 24)
  }
  return count
}
