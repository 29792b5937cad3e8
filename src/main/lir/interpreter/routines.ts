import { isFloat } from '../arithmetic'
import { checksOf } from '../builtins'
import type { Block, Func, Op, Operand, Program, Register, Type, Value } from '../ir'
import type { Observer } from '../observer'
import type { AddressSpace } from './address-space'
import { stepOf } from './steps'
import { received, type Routine, type Step, type Thread } from './thread'

/** Turns a program's functions and snippets into routines, each when it is first entered. */
export class Routines {
  private readonly built = new Map<Func, Routine>()

  constructor(
    private readonly program: Program,
    private readonly space: AddressSpace,
    private readonly thread: Thread,
    private readonly observer: Observer | undefined
  ) {}

  of(func: Func): Routine {
    if (!this.built.has(func)) this.built.set(func, this.build(func))
    return this.built.get(func)!
  }

  private build(func: Func): Routine {
    const { program, space, thread } = this
    const headerLine = program.headerLines.get(func) ?? null
    const observer = headerLine === null ? undefined : this.observer
    const slots = new Slots(func, space)
    const steps: Step[] = []
    const ops: Op[] = []
    /** The first step of each block, by id. */
    const starts: number[] = []

    const goTo = (from: Block, op: Op, target: number): Step => {
      const { id } = op.targets[target]
      return (_, frame) => {
        observer?.edge(frame.root, from, target)
        frame.next = starts[id]
      }
    }
    const add = (op: Op, step: Step): void => {
      ops.push(op)
      steps.push(step)
    }

    for (const block of func.blocks) {
      starts[block.id] = steps.length
      for (const op of block.ops) {
        for (const { snippet, inputs } of checksOf(op.name, op.inputs)) {
          add(op, this.invocation(program.snippets.get(snippet)!, inputs, slots, null))
        }
        const step = stepOf({
          op,
          inputs: op.inputs.map((input) => slots.of(input)),
          result: op.result?.id ?? slots.spare,
          space,
          thread,
          observer,
          counter: this.observer,
          goTo: (target) => goTo(block, op, target),
          invoke: (callee, inputs) => this.invocation(callee, inputs, slots, op.result),
          func: (name) => program.functions.get(name)!,
          snippet: (name) => program.snippets.get(name)!
        })
        add(op, step)
      }
    }
    return { func, headerLine, steps, ops, initialSlots: slots.initial }
  }

  /** Arguments are passed by value, to snippets too. */
  private invocation(callee: Func, inputs: readonly Operand[], slots: Slots, result: Register | null): Step {
    const { thread } = this
    const observer = callee.kind === 'func' ? this.observer : undefined
    const passed = pairArguments(inputs, callee.signature.parameters).map(({ input, type }) => ({
      slot: input ? slots.of(input) : slots.spare,
      from: input?.type ?? null,
      to: type
    }))
    let routine: Routine | undefined
    return (callerSlots) => {
      routine ??= this.of(callee)
      const calleeSlots = thread.push(routine, result)
      for (let index = 0; index < passed.length; index++) {
        const { slot, from, to } = passed[index]
        calleeSlots[index] = received(callerSlots[slot], from, to)
      }
      observer?.enter(callee)
    }
  }
}

/** As in System V, floats and the rest are each matched in their own order. It matters only to an unchecked call. */
function pairArguments(inputs: readonly Operand[], parameters: readonly Type[]): { input?: Operand; type: Type }[] {
  const floats = inputs.filter(({ type }) => isFloat(type)).reverse()
  const others = inputs.filter(({ type }) => !isFloat(type)).reverse()
  return parameters.map((type) => ({ input: (isFloat(type) ? floats : others).pop(), type }))
}

/** Gives each operand of a function a slot in its frames, so that a step reads registers and constants alike. */
class Slots {
  readonly initial: Value[]
  /** Stands in for an operand that is absent. */
  readonly spare: number
  /** A `Map` takes -0 for 0, hence the string. */
  private readonly constants = new Map<Value | '-0', number>()

  constructor(
    func: Func,
    private readonly space: AddressSpace
  ) {
    this.spare = func.registers.length
    this.initial = Array.from({ length: this.spare + 1 }, () => 0n)
  }

  of(operand: Operand): number {
    if (operand.kind === 'register') return operand.id
    const value = operand.kind === 'constant' ? operand.value : this.space.addressOf(operand)
    const key = Object.is(value, -0) ? '-0' : value
    if (!this.constants.has(key)) this.constants.set(key, this.initial.push(value) - 1)
    return this.constants.get(key)!
  }
}
