import iced from 'iced-x86'
import type { Type } from '../../lir/ir'
import { NOWHERE, RBP, XMM0, type Location } from '../../compiler/machine'

const { Encoder, Instruction, OpKind, Register } = iced

export const { Code } = iced
export type Code = iced.Code

/** What linking adds to a displacement from `r15`. Cells and edge counters are those of the function itself. */
export type Target = { kind: 'function' | 'static'; name: string } | { kind: 'cell' | 'edge-counter' }

export interface Label {
  /** How many bytes and how many branches and alignments come before it. */
  position: number
  elastics: number
}

export class Memory {
  index: Location = NOWHERE
  scale = 1
  target: Target | null = null
  /** With no base: the place in the function's own code that it names. */
  label: Label | null = null
  /** The displacement takes four bytes whatever its value, so that it can be patched. */
  wide = false

  constructor(
    readonly base: Location,
    readonly displacement = 0
  ) {}

  get displacementBytes(): 0 | 1 | 4 {
    if (this.wide || this.target || this.label || this.displacement < -128 || this.displacement > 127) return 4
    return this.displacement === 0 && (this.base & 7) !== RBP ? 0 : 1
  }
}

/** A register or memory. */
export type Place = Location | Memory

/** An instruction's bytes, with zeros for its displacement and immediate, which come last in that order. */
export interface Template {
  bytes: Uint8Array
  displacementBytes: number
  immediateBytes: number
}

/** One instruction for each type that it is used with. */
export type Sized = Readonly<Record<Type, Code>>

type CodeName = keyof typeof Code

/** A float type gets the instruction for its size, as an integer type does. */
export function bySize(narrowName: CodeName, wideName: CodeName): Sized {
  const [narrow, wide] = [Code[narrowName], Code[wideName]]
  return { i32: narrow, f32: narrow, i64: wide, ref: wide, f64: wide }
}

/** In the name, `#` stands for 32 or 64. */
export function sized(name: string): Sized {
  return bySize(name.replaceAll('#', '32') as CodeName, name.replaceAll('#', '64') as CodeName)
}

const templates: Map<number, Template>[] = []

/** iced encodes each form once: a call into WebAssembly costs more than all else that an instruction needs. */
export function templateOf(code: Code, first: Place = NOWHERE, second: Place = NOWHERE): Template {
  const memory = typeof first !== 'number' ? first : typeof second !== 'number' ? second : null
  let key = (typeof first === 'number' ? first + 2 : 0) | ((typeof second === 'number' ? second + 2 : 0) << 6)
  if (memory)
    key |=
      ((memory.base + 1) << 12) | ((memory.index + 1) << 17) | (memory.scale << 22) | (memory.displacementBytes << 26)
  const forms = (templates[code] ??= new Map())
  let template = forms.get(key)
  if (!template) forms.set(key, (template = encode(code, [first, second], memory)))
  return template
}

const IMMEDIATES: Record<string, Record<string, iced.OpKind>> = {
  imm8: { 8: OpKind.Immediate8, 32: OpKind.Immediate8to32, 64: OpKind.Immediate8to64 },
  imm16: { 16: OpKind.Immediate16 },
  imm32: { 32: OpKind.Immediate32, 64: OpKind.Immediate32to64 },
  imm64: { 64: OpKind.Immediate64 }
}

/** iced names a code by its operands, as in `Add_r64_rm64`. */
function encode(code: Code, places: Place[], memory: Memory | null): Template {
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
  const template = {
    bytes: encoder.takeBuffer(),
    displacementBytes: offsets.displacementSize,
    immediateBytes: offsets.immediateSize
  }
  for (const object of [offsets, encoder, instruction]) object.free()
  return template
}

function icedRegister(register: Location, operand: string): iced.Register {
  if (register >= XMM0) return Register.XMM0 + register - XMM0
  if (operand.endsWith('64')) return Register.RAX + register
  if (operand.endsWith('32')) return Register.EAX + register
  if (operand.endsWith('16')) return Register.AX + register
  // iced lists ah to bh between bl and spl.
  return Register.AL + register + (register < 4 ? 0 : 4)
}
