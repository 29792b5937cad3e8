import type { Method } from '../../model/method'

/** A library's number, which follows each of its private names and changes from run to run. */
const PRIVATE_KEY = /@(?:0x[\da-f]+|\d+)/g

/** The few classes in lower case would pass for a part of a name such as `dart:typed_data`. */
const CORE_LIBRARY = /^dart:_?[a-z\d.]+(?:_(?!(?:int|double|num|bool|pragma)_)[a-z][a-z\d]*)*(?=_)/

/** `::` is the top level. A mixin application is `_A&B&_C`. */
const HOLDER_END = /(?<=[^_&])_/

/**
 * From the disassembly's `library_Class_member`. Names hold underscores too, so a class such as `My_Class` is split
 * wrongly, but the sizes file goes through here as well and is split the same way.
 */
export function dartMethod(name: string): Method {
  const plain = name.replace(PRIVATE_KEY, '')
  const file = plain.indexOf('.dart_')
  const library = file < 0 ? CORE_LIBRARY.exec(plain)?.[0] : plain.slice(0, file + '.dart'.length)
  const rest = library ? plain.slice(library.length + 1) : plain
  const cut = library ? rest.search(HOLDER_END) : -1
  const holder = rest.slice(0, Math.max(cut, 0))
  return {
    name,
    language: 'dart',
    package: library ?? '',
    holder: holder === '::' ? '' : holder,
    member: rest.slice(cut + 1),
    parameters: null,
    bytecodeBytes: null
  }
}

/** How the disassembly spells an entry of the sizes file, but for the key of a private class, which that file omits. */
export function disassemblyName(library: string | undefined, holder: string | undefined, entry: string): string {
  if (!library) return entry
  return `${library}_${holder || '::'}_${entry.startsWith('[Stub] ') ? entry : disassemblyMember(entry)}`
}

function disassemblyMember(entry: string): string {
  const [labels] = /^(?:\[[\w -]+\] ){0,4}/.exec(entry) ?? ['']
  // Only this file gives a closure's position or a dispatcher's arity: `<anonymous closure @30>`, `f@<30>`, `call(2)`.
  const name = entry.slice(labels.length).replace(/ @\d+(?=>)|@<\d+>|\(.*/g, '')
  // A dot leads from a function to its closure, except the one in a constructor's name.
  const own = /^new ([^.]*\.)/.exec(name)
  const member = (own?.[1] ?? '') + name.slice(own?.[0].length ?? 0).replace(/[.:]/g, '_')
  return labels.includes('[tear-off]') ? `${member}_${member}` : member
}
