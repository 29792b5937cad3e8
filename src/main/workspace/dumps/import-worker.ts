import { once } from 'node:events'
import type { MessagePort } from 'node:worker_threads'
import { loadDetail } from '../../importers'
import type { Compilation, Phase } from '../../model/compilation'
import { describeFailure } from '../failures'
import { packDetail, type PackedDetail } from '../packed-detail'
import { type ReadJob, readFiles } from './read-files'

/** Posts each `Reading` to the port, and after a part waits for any answer. */
export default async function read({ jobs, port }: { jobs: ReadJob[]; port: MessagePort }): Promise<void> {
  await readFiles(jobs, async (reading) => {
    port.postMessage(reading)
    if (reading.type === 'part') await once(port, 'message')
  })
  port.close()
}

/** A failure comes back as its message, so that a rejection can only mean that the thread died. */
export type DetailAnswer = (PackedDetail & { phases: Phase[] }) | string

export function detail(compilation: Compilation): Promise<DetailAnswer> {
  return loadDetail(compilation).then((loaded) => ({ ...packDetail(loaded), phases: loaded.phases }), describeFailure)
}
