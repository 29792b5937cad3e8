/** Runs an action once for any number of requests, by the earliest time that one of them asked for. */
export class Deadline {
  private timer: NodeJS.Timeout | undefined
  private due = Infinity

  constructor(private readonly action: () => void) {}

  get isPending(): boolean {
    return this.due < Infinity
  }

  within(milliseconds: number): void {
    const due = performance.now() + milliseconds
    if (due >= this.due) return
    clearTimeout(this.timer)
    this.due = due
    this.timer = setTimeout(() => {
      this.due = Infinity
      this.action()
    }, milliseconds).unref()
  }

  cancel(): void {
    clearTimeout(this.timer)
    this.due = Infinity
  }
}
