import type { SingleBar } from 'cli-progress'
import { Inputs, requireReadable, type InputOptions, type Snapshot } from '../../workspace/reports/inputs'
import { tell, tellProblems } from './terminal'

/** Opens the paths, with a progress bar if standard error is a terminal. */
export async function openInputs(paths: readonly string[], options: InputOptions = {}): Promise<Inputs> {
  const bar = process.stderr.isTTY ? await createBar() : null
  const onProgress: InputOptions['onProgress'] = (progress) => {
    if (!progress) return bar?.stop()
    if (!bar?.isActive) bar?.start(progress.totalBytes, 0, progress)
    bar?.setTotal(progress.totalBytes)
    bar?.update(progress.doneBytes, progress)
  }
  return Inputs.open(paths, { ...options, onProgress, onNotice: tell }).finally(() => bar?.stop())
}

async function createBar(): Promise<SingleBar> {
  const { default: library } = await import('cli-progress')
  const format = 'Reading [{bar}] {percentage}% · {doneFiles}/{totalFiles} files'
  return new library.SingleBar({ format, clearOnComplete: true, linewrap: true, barsize: 30 })
}

/** Reads the paths once, and keeps their code at hand until `use` is done. Refuses invalid LIR and empty input. */
export async function withInputs<Result>(
  paths: readonly string[],
  options: InputOptions,
  use: (snapshot: Snapshot) => Promise<Result>
): Promise<Result> {
  const inputs = await openInputs(paths, options)
  try {
    const snapshot = await inputs.snapshot()
    tellProblems(snapshot.survey().problems)
    requireReadable(snapshot, paths)
    return await use(snapshot)
  } finally {
    await inputs.close()
  }
}
