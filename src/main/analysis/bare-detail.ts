import type { Architecture, CompilationDetail } from '../model/compilation'

/** Code of which only the bytes are known. */
export function bareDetail(architecture: Architecture, code: Uint8Array): CompilationDetail {
  return { architecture, code, address: 0n, spans: [], blocks: [], notes: [], phases: [], heat: null }
}
