import type { Method } from '../../main/model/method'

/** Without the package, for narrow places. */
export function shortName({ holder, member, parameters, language }: Method): string {
  const name = holder ? `${holder}.${member}` : member
  return language === 'java' && parameters ? `${name}(${parameters.join(', ')})` : name
}

/** Splits a printed name so that its package can be dimmed, and dropped where there is no room. */
export function splitPackage(name: string): [prefix: string, rest: string] {
  const prefix = /^(?:[a-z_][a-z0-9_]{0,99}\.){1,30}(?=[A-Z])|^(?:package|dart|file):[^_]{1,300}_/.exec(name)?.[0] ?? ''
  return [prefix, name.slice(prefix.length)]
}

export function formatOffset(offset: number): string {
  return offset.toString(16).padStart(4, '0')
}
