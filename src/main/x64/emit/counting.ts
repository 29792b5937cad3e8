import { NOWHERE, SCRATCH } from '../../compiler/machine'
import type { Emitter } from './emitter'
import { Code, Memory, type Label } from './encoding'
import { fitsByte, inData } from './operands'

/** One category's part of an instruction counter. */
export interface Increment<Position> {
  cell: number
  start: Position
  /** Where the 32-bit amount ends. */
  amountEnd: Position
  end: Position
}

/** It counts the instructions between itself and the next one; there is an increment for each category. */
export type CounterOp<Position = Label> = Increment<Position>[]

export function cellAt(cell: number): Memory {
  return inData({ kind: 'cell' }, 8 * cell)
}

export function addToCell(emitter: Emitter, cell: number, amount: bigint, keepFlags = false): void {
  if (keepFlags) addKeepingFlags(emitter, cell, Number(amount))
  else emitter.emit(fitsByte(amount) ? Code.Add_rm64_imm8 : Code.Add_rm64_imm32, cellAt(cell), NOWHERE, amount)
}

export function emitInstructionCounter(emitter: Emitter, keepFlags = false): void {
  const { assembler, probes, context } = emitter
  const increments = context.instruments.count.map((): Increment<Label> => {
    const cell = probes.reserve(1)
    const start = assembler.here()
    if (!keepFlags) emitter.emit(Code.Add_rm64_imm32, cellAt(cell), NOWHERE, 0n)
    const amountEnd = keepFlags ? addKeepingFlags(emitter, cell, 0) : assembler.here()
    return { cell, start, amountEnd, end: assembler.here() }
  })
  emitter.counters.push(increments)
}

/** Gives the end of the amount. */
function addKeepingFlags(emitter: Emitter, cell: number, amount: number): Label {
  const sum = new Memory(SCRATCH, amount)
  sum.wide = true
  emitter.emit(Code.Mov_r64_rm64, SCRATCH, cellAt(cell))
  emitter.emit(Code.Lea_r64_m, SCRATCH, sum)
  const amountEnd = emitter.assembler.here()
  emitter.emit(Code.Mov_rm64_r64, cellAt(cell), SCRATCH)
  return amountEnd
}
