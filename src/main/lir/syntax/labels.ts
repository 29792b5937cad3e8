import type { Block } from '../ir'
import { quote, type Span } from './faults'
import { tokenAt, type Scanner } from './scanner'

/** The blocks of one body by label. A block is made at its first mention, and has an id once its label is met. */
export class Labels {
  private readonly blocks = new Map<string, Block>()
  private readonly definitions = new Map<Block, Span>()
  private readonly forwardUses: { block: Block; start: number }[] = []

  constructor(private readonly scanner: Scanner) {}

  private named(label: string): Block {
    let block = this.blocks.get(label)
    if (!block) this.blocks.set(label, (block = newBlock(label)))
    return block
  }

  read(): Block {
    const { scanner } = this
    const block = this.named(scanner.name('a label'))
    scanner.mention('label', block.label)
    if (block.id < 0) this.forwardUses.push({ block, start: scanner.start })
    return block
  }

  define(label: string, span: Span): Block {
    this.scanner.mention('label', label, true, null, span)
    let block = this.named(label)
    if (block.id >= 0) {
      this.scanner.faults.add(span, `There is already a block ${quote(label)} in this function.`)
      block = newBlock(label)
    }
    this.definitions.set(block, span)
    return block
  }

  spanOf(block: Block): Span {
    return this.definitions.get(block)!
  }

  reportUndefined(): void {
    const { faults, text } = this.scanner
    let defined: string[] | undefined
    for (const { block, start } of this.forwardUses) {
      if (block.id >= 0) continue
      defined ??= Array.from(this.definitions.keys(), ({ label }) => label)
      faults.unknown(tokenAt(text, start), 'label', block.label, defined)
    }
  }
}

export function newBlock(label: string): Block {
  return { label, id: -1, cold: false, ops: [], lineOffset: 0 }
}
