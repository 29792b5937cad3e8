/** What a build server or a log collector puts before every line that it passes on. */

const TIME = String.raw`(?:(?:\d{4}-)?\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?`
const LOGCAT_TAG = String.raw`[VDIWEF][ /][\w.]{1,40} {0,8}(?:\( {0,5}\d{1,7}\))?:`

/** Each with the number of spaces after it. The first that fits is the prefix. */
const PREFIXES: readonly RegExp[] = (
  [
    [String.raw`(?:${TIME}(?: {1,5}\d{1,7} {1,5}\d{1,7})? )?${LOGCAT_TAG}`, 1],
    // Kubernetes, GitLab
    [String.raw`${TIME} (?:std(?:out|err) F|\d\d[OE])`, 1],
    // Jenkins
    [TIME, 2],
    // GitHub Actions, Azure Pipelines, docker logs
    [String.raw`(?:${TIME}|\[${TIME}\])`, 1],
    // Docker Compose, Ant
    [String.raw`(?:[\w.-]{1,60} {1,30}\|| {0,8}\[(?:java|exec)\])`, 1]
  ] as const
).map(([prefix, spaces]) => new RegExp(String.raw`\n${prefix}(?: {${spaces}}|(?![^\r\n]))`, 'g'))

/** No prefix is longer. */
const MAX_PREFIX_BYTES = 128
const MIN_LINES = 3

/** The prefix that all whole lines of a text's head have. A program that stamps only its own lines has none. */
export function findPrefix(head: Buffer): RegExp | undefined {
  const startsWith = (line: string, prefix: RegExp): boolean => `\n${line}`.search(prefix) === 0
  const start = head.toString('latin1', 0, MAX_PREFIX_BYTES).replace(/^[\r\n]+/, '')
  const candidates = PREFIXES.filter((prefix) => startsWith(start, prefix))
  if (candidates.length === 0) return undefined
  const lines = head
    .toString('latin1')
    .split('\n')
    .slice(0, -1)
    .filter((line) => line.trim())
  if (lines.length < MIN_LINES) return undefined
  return candidates.find((prefix) => lines.every((line) => startsWith(line, prefix)))
}

/** The first chunk decides whether the lines have a prefix. */
export async function* withoutPrefix(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let prefix: RegExp | undefined
  /** The start of a line, from the line feed before it, that may be only part of a prefix so far. */
  let held = '\n'
  let isFirst = true
  for await (const chunk of chunks) {
    if (isFirst) prefix = findPrefix(chunk)
    if (prefix) {
      const text = held + chunk.toString('latin1')
      const lastLine = text.lastIndexOf('\n')
      const end = lastLine >= 0 && text.length - lastLine <= MAX_PREFIX_BYTES ? lastLine : text.length
      held = text.slice(end)
      yield Buffer.from(text.slice(0, end).replace(prefix, '\n'), 'latin1').subarray(Number(isFirst))
    } else yield chunk
    isFirst = false
  }
  if (prefix) yield Buffer.from(held.replace(prefix, '\n'), 'latin1')
}
