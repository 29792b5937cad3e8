import type { InliningDecision } from '../model/profile'
import type { SiteSummary } from './profile'

/** What HotSpot's terser reasons for not inlining mean, and the flag that moves each limit. */
const REASONS = new Map([
  ['no static binding', 'The call has several possible targets, and C1 does not guess one from the receivers.'],
  ['callee is too large', 'Its bytecode is over C1’s limit (-XX:C1MaxInlineSize).'],
  ['too big', 'The site is not hot, and the callee’s bytecode is over -XX:MaxInlineSize.'],
  ['hot method too big', 'Its bytecode is over the limit for hot sites (-XX:FreqInlineSize).'],
  ['already compiled into a big method', 'Its machine code is over -XX:InlineSmallCode.'],
  [
    'already compiled into a medium method',
    'The site is not hot, and its code is over a quarter of -XX:InlineSmallCode.'
  ],
  ['inlining too deep', 'The chain of inlined calls has reached its limit (-XX:MaxInlineLevel, -XX:C1MaxInlineLevel).'],
  ['recursive inlining too deep', 'The recursion has reached -XX:MaxRecursiveInlineLevel.']
])

/** C2's `TypeProfileMajorReceiverPercent`. */
const MAJOR_RECEIVER_RATIO = 0.9

/** `summary` is the profile of the site, which may have grown since the compiler read it. */
export function explainDecision({ inlined, reason }: InliningDecision, summary: SiteSummary | null): string | null {
  if (inlined) return null
  if (reason !== 'virtual call') return REASONS.get(reason) ?? null
  const rule = 'C2 inlines a virtual call only if it has seen at most two receiver classes, or one in 90% of calls.'
  const commonest = summary?.receivers?.rows[0]
  if (summary?.morphism !== 'megamorphic' || !commonest || commonest.ratio >= MAJOR_RECEIVER_RATIO) return rule
  return `${rule} This site is megamorphic: its commonest recorded receiver has ${Math.round(commonest.ratio * 100)}%.`
}
