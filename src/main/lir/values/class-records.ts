import { CLASS_OFFSET, CLASS_RECORD, WORD_BYTES } from '../layout'
import type { ClassRecord } from '../statics'
import { loadWord, storeWord, type Space } from './memory'

/** Fills in every class record. `methodAddress` is given a function's name, or undefined for a missing method. */
export function writeClassRecords(space: Space, methodAddress: (func: string | undefined) => number): void {
  const { memory, statics, staticsAddress } = space
  for (const { offset, id, lastId, parentId, depth, methods } of statics.records) {
    const record = staticsAddress + offset
    if (parentId !== null) {
      // Records are in preorder, so the parent's display is complete.
      const parent = staticsAddress + statics.records[parentId].offset
      storeWord(memory, record + CLASS_RECORD.parent, parent)
      memory.copy(record + CLASS_RECORD.display, parent + CLASS_RECORD.display, depth * WORD_BYTES)
    }
    storeWord(memory, record + CLASS_RECORD.depth, depth)
    storeWord(memory, record + CLASS_RECORD.id, id)
    storeWord(memory, record + CLASS_RECORD.lastId, lastId)
    storeWord(memory, record + CLASS_RECORD.display + depth * WORD_BYTES, record)
    for (const [name, slot] of statics.methodSlots) storeWord(memory, record + slot, methodAddress(methods.get(name)))
  }
}

/** The class of the object at `address`, or null if no object is there: raw stores and `bitcast` can forge a `ref`. */
export function classAt({ memory, statics, staticsAddress }: Space, address: number): ClassRecord | null {
  if (!memory.contains(address + CLASS_OFFSET, WORD_BYTES)) return null
  const offset = loadWord(memory, address + CLASS_OFFSET) - staticsAddress
  const [first, second] = statics.records
  const record: ClassRecord | undefined = statics.records[(offset - first.offset) / (second.offset - first.offset)]
  return record && memory.contains(address, record.sizeBytes) ? record : null
}
