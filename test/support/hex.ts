/** Bytes from hex digits, which spaces may group. */
export const hex = (digits: string) => new Uint8Array(Buffer.from(digits.replaceAll(' ', ''), 'hex'))
