/**
 * In a large log the sites of the profiles outweigh all else, and a view needs those of one method at a time. So they
 * are kept compressed, in blocks, behind a `sites` property that reads like any other.
 */
import { deflateRawSync, inflateRawSync } from 'node:zlib'
import { isNotable } from '../../analysis/findings/site-rules'
import type { MethodProfile, ProfileSite } from '../../model/profile'

const PROFILES_PER_BLOCK = 16

/** Takes the sites out of the profiles, but for the few that findings, which look at every method, need. */
export function packSites(profiles: readonly MethodProfile[]): Uint8Array[] {
  const blocks: Uint8Array[] = []
  for (let first = 0; first < profiles.length; first += PROFILES_PER_BLOCK) {
    const group = profiles.slice(first, first + PROFILES_PER_BLOCK)
    // The copy is no larger than its bytes; zlib's own buffer is.
    blocks.push(new Uint8Array(deflateRawSync(JSON.stringify(group.map(({ sites }) => sites)), { level: 1 })))
    for (const profile of group) profile.sites = profile.sites.filter(isNotable)
  }
  return blocks
}

const BLOCK = Symbol('block')
const INDEX = Symbol('index')

/** The last block that was read. */
let last: { block: Uint8Array; sites: ProfileSite[][] } | undefined

function unpack(this: { [BLOCK]: Uint8Array; [INDEX]: number }): ProfileSite[] {
  const block = this[BLOCK]
  if (last?.block !== block) last = { block, sites: JSON.parse(inflateRawSync(block).toString()) }
  return last.sites[this[INDEX]]
}

/** The profiles that `packSites` emptied, with their sites again. */
export function withPackedSites(profiles: readonly MethodProfile[], blocks: readonly Uint8Array[]): MethodProfile[] {
  return profiles.map(({ method, origin, invocations, backedges, decompiles, sites }, index) => {
    const profile = Object.defineProperties(
      { method, origin, invocations, backedges, decompiles },
      {
        [BLOCK]: { value: blocks[Math.floor(index / PROFILES_PER_BLOCK)] },
        [INDEX]: { value: index % PROFILES_PER_BLOCK },
        notableSites: { value: sites },
        sites: { get: unpack, enumerable: true }
      }
    )
    return profile as MethodProfile
  })
}
