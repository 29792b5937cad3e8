import type { Func, Program, Reference } from '../ir'
import { alignUp } from '../layout'
import { layOutStatics, type Statics } from '../statics'
import { writeClassRecords } from '../values/class-records'
import { SEGMENT_ALIGNMENT, type Space } from '../values/memory'
import { SimulatedMemory } from './simulated-memory'
import { Trapped } from './trapped'

/** The trap routine's address, which the functions' follow. As natively, no address fits 32 bits. */
const CODE_ADDRESS = 2 ** 40
const FUNCTION_SPACING = 16

/** A program loaded into fresh simulated memory. Its functions have addresses, but no bytes. */
export class AddressSpace implements Space {
  readonly memory = new SimulatedMemory()
  readonly statics: Statics
  readonly staticsAddress = CODE_ADDRESS + SEGMENT_ALIGNMENT
  readonly heapAddress: number
  private readonly functionAddresses = new Map<string | undefined, number>()
  private readonly functions = new Map<number, Func>()

  constructor(
    program: Program,
    readonly heapBytes: number
  ) {
    this.statics = layOutStatics(program)
    this.heapAddress = alignUp(this.staticsAddress + this.statics.sizeBytes + SEGMENT_ALIGNMENT, SEGMENT_ALIGNMENT)
    this.memory.map(this.heapAddress, heapBytes)
    this.memory.map(this.staticsAddress, this.statics.sizeBytes)

    for (const func of program.functions.values()) {
      const address = CODE_ADDRESS + (this.functions.size + 1) * FUNCTION_SPACING
      this.functionAddresses.set(func.name, address)
      this.functions.set(address, func)
    }
    writeClassRecords(this, (func) => this.functionAddresses.get(func) ?? CODE_ADDRESS)
  }

  addressOf({ of, name }: Reference): bigint {
    if (of === 'function') return BigInt(this.functionAddresses.get(name)!)
    const offset = of === 'class' ? this.statics.classes.get(name)!.offset : this.statics.globals.get(name)!
    return BigInt(this.staticsAddress + offset)
  }

  /** The function that starts at an address, or null for the trap routine. Any other address traps. */
  functionAt(address: number): Func | null {
    const func = this.functions.get(address) ?? null
    if (!func && address !== CODE_ADDRESS) throw new Trapped('wild-pointer')
    return func
  }
}
