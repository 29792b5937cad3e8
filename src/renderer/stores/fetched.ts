import { shallowRef, watchEffect, type ShallowRef } from 'vue'

export interface Fetched<Value> {
  /** Undefined before the first answer. Later the last answer stays until the next comes, so that nothing flickers. */
  data: ShallowRef<Value | null | undefined>
  failure: ShallowRef<string | null>
}

/** Asks again whenever something that `request` read has changed. An answer that a newer one overtook is dropped. */
export function useFetched<Value>(request: () => Promise<Value | null> | null | undefined | false): Fetched<Value> {
  const data = shallowRef<Value | null>()
  const failure = shallowRef<string | null>(null)
  let asked = 0
  let answered = 0

  function settle(turn: number, value: Value | null, message: string | null): void {
    if (turn < answered) return
    answered = turn
    data.value = value
    failure.value = message
  }

  watchEffect(() => {
    const turn = ++asked
    Promise.resolve(request() || null).then(
      (value) => settle(turn, value, null),
      (error: Error) => settle(turn, null, error.message)
    )
  })
  return { data, failure }
}
