import { UserError } from '../model/problem'

export const MEBIBYTE = 2 ** 20

/** Dart's sizes file is a single line, of some 20 MiB for a large app. */
export const MAX_LINE_BYTES = 64 * MEBIBYTE

/** One compilation's text. Graal's reach 100 MiB. */
export const MAX_RECORD_BYTES = 400 * MEBIBYTE

/** Dumps shrink 5 to 50 times under gzip. */
export const MAX_GZIP_RATIO = 200

export function maxDecompressedBytes(fileBytes: number): number {
  return Math.min(Math.max(fileBytes * MAX_GZIP_RATIO, 64 * MEBIBYTE), 16_384 * MEBIBYTE)
}

export class LimitExceeded extends UserError {
  constructor(
    subject: 'line' | 'record',
    limitBytes: number,
    readonly line: number
  ) {
    super(`This ${subject} is longer than the limit of ${limitBytes / MEBIBYTE} MiB; the file was not read beyond it.`)
  }
}
