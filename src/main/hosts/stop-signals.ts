const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/**
 * Calls `stop` in place of dying, for every such signal: `atomically` raises the first one again, which must not end the
 * process before its unsaved text is written. Returns the function that undoes this.
 */
export function onStopSignal(stop: () => void): () => void {
  for (const signal of STOP_SIGNALS) process.on(signal, stop)
  return () => STOP_SIGNALS.forEach((signal) => process.off(signal, stop))
}
