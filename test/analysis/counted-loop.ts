import type { CompilationDetail, Span } from '../../src/main/model/compilation'

/** Hand-encoded code with one span of each kind. Its loop ran ten times. */
export function countedLoop(changes: Partial<CompilationDetail> = {}): CompilationDetail {
  const pieces: [
    hex: string,
    Span['kind'],
    tag: string,
    block: string | null,
    line: number | null,
    opId: number | null
  ][] = [
    ['55', 'frame', '<frame-entry>', 'entry', 1, null], // push rbp
    ['31c0', 'op', 'move', 'entry', 3, 1], // xor eax, eax
    ['90', 'alignment', '<alignment>', 'entry', null, null],
    ['49ff4708', 'instrument', '<instrument:count>', 'loop', 5, null], // inc qword [r15+8]
    ['0307', 'op', 'add', 'loop', 5, 2], // add eax, [rdi]
    ['48890424', 'spill', '<spill>', 'loop', 5, 2], // mov [rsp], rax
    ['ffc0', 'op', 'add', 'loop', 5, 2], // inc eax
    ['ffce75f0', 'op', 'branch', 'loop', 6, 3], // dec esi; jne loop
    ['', 'op', 'move', 'done', 8, 4],
    ['74015dc3', 'op', 'return', 'done', 9, 5], // je over the pop; pop rbp; ret
    ['01000000ffee', 'data', '<constants>', null, null, null]
  ]
  let end = 0
  const spans = pieces.map(([hex, kind, tag, block, line, opId]): Span => {
    const start = end
    end += hex.length / 2
    return { start, end, kind, tag, text: tag, block, line, opId, resumes: hex === 'ffc0' }
  })
  const block = (name: string, start: number, end: number, ...successors: string[]) => {
    return {
      name,
      start,
      end,
      loopDepth: 0,
      frequency: null,
      successors: successors.map((to) => ({ to, weight: null }))
    }
  }
  return {
    architecture: 'x64',
    code: Buffer.from(pieces.map(([hex]) => hex).join(''), 'hex'),
    address: 0n,
    spans,
    blocks: [block('entry', 0, 4, 'loop'), block('loop', 4, 0x14, 'loop', 'done'), block('done', 0x14, 0x18)],
    notes: [],
    phases: [],
    heat: {
      basis: 'measured',
      categories: ['all'],
      ranges: [
        { start: 0, end: 4, times: 1 },
        { start: 4, end: 0x14, times: 10 },
        { start: 0x14, end: 0x18, times: 1 }
      ]
    },
    ...changes
  }
}
