// Copying every function's tables from the engine's thread would make an edit cost as much as the file is long. So the
// engine leaves out those that it sent last time, and the other end puts them back.

import type { Compilation } from '../../model/compilation'

type Tables = Pick<Compilation, 'statistics' | 'mnemonics'>

export type Abridged = Omit<Compilation, keyof Tables> & Partial<Tables>

/** Each end has one, and passes every list through it. */
export class LastAssembly {
  private byName = new Map<string, Compilation>()

  abridge(compilations: Compilation[]): Abridged[] {
    const abridged = compilations.map((compilation) => {
      const isSame = this.byName.get(compilation.method.name)?.statistics === compilation.statistics
      return isSame ? { ...compilation, statistics: undefined, mnemonics: undefined } : compilation
    })
    this.remember(compilations)
    return abridged
  }

  restore(abridged: Abridged[]): Compilation[] {
    const compilations = abridged.map((compilation) => {
      const { statistics, mnemonics } = compilation.statistics
        ? (compilation as Compilation)
        : this.byName.get(compilation.method.name)!
      return { ...compilation, statistics, mnemonics }
    })
    this.remember(compilations)
    return compilations
  }

  private remember(compilations: Compilation[]): void {
    this.byName = new Map(compilations.map((compilation) => [compilation.method.name, compilation]))
  }
}
