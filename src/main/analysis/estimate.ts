import type { Compilation } from '../model/compilation'
import type { MethodEntry } from '../model/survey'

/**
 * How often Graal's `LIRProfileMethods` saw the method entered: what turns an estimate per invocation into a total.
 * A profile will not do, since it stops counting once the top tier takes over; and no invocation enters OSR code.
 */
export function countedInvocations(
  { counters }: Pick<MethodEntry, 'counters'>,
  { osrBci }: Pick<Compilation, 'osrBci'>
): number | null {
  const counter = counters.findLast(({ group }) => group === 'METHOD_INVOCATION_COUNTER')
  return counter && osrBci === null ? Number(counter.value) : null
}
