import type { Method } from '../model/method'
import { append } from './collections'

/** The parts of a name that change from run to run: a lambda's number and address, a Dart library's private key. */
const RUN_SPECIFIC = /(?<=\$\$Lambda)\$\d+|[/+]0x[0-9a-f]+|(?<=\$\$Lambda(?:\$\d{1,9})?)\/\d+| ?@\d+/g

export function withoutRunSpecifics(name: string): string {
  return /[$/+@]/.test(name) ? name.replace(RUN_SPECIFIC, '') : name
}

/** What the overloads of a method share, spelled alike by all producers of one run. */
export function familyOf({ language, package: library, holder, member }: Method): string {
  if (language === 'dart') return `${library}\t${holder}_${member}`.normalize()
  return `${library}\t${holder.replace('+0x', '/0x')}\t${member}`.normalize()
}

export function parametersOf(method: Method): string | null {
  return method.parameters?.join().normalize() ?? null
}

interface Overload<Item> {
  parameters: string | null
  bytecodeBytes: number | null
  items: Item[]
}

/** Finds items by method, across the spellings of one run or, where asked to, of different runs. */
export class MethodTable<Item> {
  private readonly families = new Map<string, Overload<Item>[]>()

  constructor(private readonly scope: 'one run' | 'across runs') {}

  add(method: Method, item: Item): void {
    const { family, parameters, bytecodeBytes } = this.identify(method)
    const same = this.families
      .get(family)
      ?.find((overload) => overload.parameters === parameters && overload.bytecodeBytes === bytecodeBytes)
    if (same) same.items.push(item)
    else append(this.families, family, { parameters, bytecodeBytes, items: [item] })
  }

  /** The items whose method could be this one: nothing that both sides know of it differs. */
  find(method: Method): readonly Item[] {
    if (this.families.size === 0) return []
    const { family, parameters, bytecodeBytes } = this.identify(method)
    const agree = <Value>(a: Value | null, b: Value | null): boolean => a === null || b === null || a === b
    const named = this.families.get(family)?.filter((overload) => agree(overload.parameters, parameters)) ?? []
    const sized = named.filter((overload) => agree(overload.bytecodeBytes, bytecodeBytes))
    // The method may have been edited between two runs, so there its size only settles a doubt.
    const found = sized.length === 0 && this.scope === 'across runs' ? named : sized
    return found.length === 1 ? found[0].items : found.flatMap((overload) => overload.items)
  }

  private identify(method: Method): { family: string; parameters: string | null; bytecodeBytes: number | null } {
    const family = this.scope === 'one run' ? familyOf(method) : withoutRunSpecifics(familyOf(method))
    return { family, parameters: parametersOf(method), bytecodeBytes: method.bytecodeBytes }
  }
}
