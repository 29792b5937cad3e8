/** Thrown to end a run with a trap of this kind. The thread knows the line. */
export class Trapped extends Error {
  constructor(readonly kind: string) {
    super(kind)
  }
}
