/** A small seeded source of choices: the same seed gives the same ones everywhere. */
export class Random {
  private state: number

  constructor(seed: number) {
    this.state = seed | 0
  }

  /** From 0 to `limit - 1`. */
  below(limit: number) {
    this.state = (this.state + 0x9e3779b9) | 0
    let mixed = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b)
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35)
    return Math.floor((((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32) * limit)
  }

  between(low: number, high: number) {
    return low + this.below(high - low + 1)
  }

  chance(probability: number) {
    return this.below(1e6) < probability * 1e6
  }

  pick<T>(items: readonly T[]) {
    return items[this.below(items.length)]
  }

  /** Between `low` and `high` items. */
  list<T>(low: number, high: number, make: (index: number) => T) {
    return Array.from({ length: this.between(low, high) }, (_, index) => make(index))
  }

  shuffled<T>(items: readonly T[]) {
    return items
      .map((item) => ({ item, order: this.below(2 ** 30) }))
      .sort((a, b) => a.order - b.order)
      .map(({ item }) => item)
  }
}
