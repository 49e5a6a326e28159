import type { LabelInfo } from './labels.ts'

type Stated = Pick<LabelInfo, 'side' | 'reviewed'>

export const DISCLAIMER = 'Lamina is not a certified medical device.'

/** What every export says of itself, such as "Left side. Not reviewed." */
export function statementOf({ side, reviewed }: Stated): string {
  return `${side ? { left: 'Left side. ', right: 'Right side. ' }[side] : ''}${reviewed ? 'Reviewed.' : 'Not reviewed.'}`
}

/** Nothing, for any other text. */
export function parseStatement(text: string): Stated {
  const match = /^(?:(Left|Right) side\. )?(Reviewed|Not reviewed)\./.exec(text)
  return match ? { side: match[1]?.toLowerCase() as Stated['side'], reviewed: match[2] === 'Reviewed' } : {}
}
