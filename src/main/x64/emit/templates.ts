// iced encodes each form of an instruction once: a call into WebAssembly costs more than all else that it needs.

import type iced from 'iced-x86'
import { NOWHERE, XMM0, type Location } from '../../compiler/machine'
import { Encoder, Instruction, OpKind, Register } from '../iced'
import { Code, type Memory, type Place } from './encoding'

/** The fields of a template. Its bytes have zeros for the displacement and the immediate, which come last in that order. */
export const [SIZE, DISPLACEMENT_SIZE, IMMEDIATE_SIZE, BYTES] = Array(4).keys()

/** All templates end to end. A program uses thousands, and as objects they would not stay in the processor's cache. */
export let templates = Buffer.alloc(1 << 16)
let templatesEnd = 1

/** Where the templates of one code start, by their operands. */
interface Forms {
  /** 0 for one that is not made yet. */
  onRegisters: Int32Array
  onMemory: Map<number, number>
}

const formsByCode = new Array<Forms | undefined>(1 << 13).fill(undefined)

/** Where in `templates` it starts. `memory` is the operand that is not a register, if any. */
export function findTemplate(code: Code, first: Place, second: Place, memory: Memory | null): number {
  const forms = (formsByCode[code] ??= { onRegisters: new Int32Array(1 << 12), onMemory: new Map() })
  const registers = (typeof first === 'number' ? first + 2 : 0) | ((typeof second === 'number' ? second + 2 : 0) << 6)
  if (!memory) return (forms.onRegisters[registers] ||= append(encode(code, [first, second], null)))
  const { base, index, scale, displacementBytes } = memory
  const key = registers | ((base + 1) << 12) | ((index + 1) << 17) | (scale << 22) | (displacementBytes << 26)
  let start = forms.onMemory.get(key)
  if (start === undefined) forms.onMemory.set(key, (start = append(encode(code, [first, second], memory))))
  return start
}

function append(template: number[]): number {
  if (templatesEnd + template.length > templates.length) templates = Buffer.concat([templates], 2 * templates.length)
  templates.set(template, templatesEnd)
  return (templatesEnd += template.length) - template.length
}

const IMMEDIATES: Record<string, Record<string, iced.OpKind>> = {
  imm8: { 8: OpKind.Immediate8, 32: OpKind.Immediate8to32, 64: OpKind.Immediate8to64 },
  imm16: { 16: OpKind.Immediate16 },
  imm32: { 32: OpKind.Immediate32, 64: OpKind.Immediate32to64 },
  imm64: { 64: OpKind.Immediate64 }
}

/** iced names a code by its operands, as in `Add_r64_rm64`. */
function encode(code: Code, places: Place[], memory: Memory | null): number[] {
  const [mnemonic, ...operands] = Code[code].split('_')
  const instruction = new Instruction()
  instruction.code = code
  operands.forEach((operand, index) => {
    const place = places[index]
    if (operand.startsWith('imm')) {
      const bits = /^S[ah][lr]$/.test(mnemonic) ? 8 : operands[0].replace(/\D/g, '')
      instruction.setOpKind(index, IMMEDIATES[operand][bits])
    } else if (typeof place === 'object') {
      instruction.setOpKind(index, OpKind.Memory)
    } else {
      instruction.setOpKind(index, OpKind.Register)
      instruction.setOpRegister(index, icedRegister(place, operand))
    }
  })
  if (memory) {
    instruction.memoryBase = memory.label ? Register.RIP : Register.RAX + memory.base
    instruction.memoryIndex = memory.index === NOWHERE ? Register.None : Register.RAX + memory.index
    instruction.memoryIndexScale = memory.scale
    instruction.memoryDisplSize = memory.displacementBytes === 4 ? 8 : memory.displacementBytes
  }
  const encoder = new Encoder(64)
  encoder.encode(instruction, 0n)
  const offsets = encoder.getConstantOffsets()
  const bytes = encoder.takeBuffer()
  const template = [bytes.length, offsets.displacementSize, offsets.immediateSize, ...bytes]
  for (const object of [offsets, encoder, instruction]) object.free()
  return template
}

function icedRegister(register: Location, operand: string): Register {
  if (register >= XMM0) return Register.XMM0 + register - XMM0
  if (operand.endsWith('64')) return Register.RAX + register
  if (operand.endsWith('32')) return Register.EAX + register
  if (operand.endsWith('16')) return Register.AX + register
  // iced lists ah to bh between bl and spl.
  return Register.AL + register + (register < 4 ? 0 : 4)
}
