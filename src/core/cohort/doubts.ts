import type { Measurement } from '../metrics/measurements.ts'
import { median } from '../volume/statistics.ts'
import type { Outcome, ReviewedSubject, SubjectOutcome } from './outcome.ts'

interface Doubt {
  weight: number
  text: string
}

interface Spread {
  median: number
  deviation: number
}

const WEIGHTS = { failed: 1e6, waiting: 1e5, absent: 10, lowDice: 5, outlier: 2, warning: 1 }
const LOW_DICE = 0.5
/** Iglewicz and Hoaglin's limit for robust z-scores. */
const OUTLIER_DEVIATIONS = 3.5
const SMALLEST_COHORT = 5
/** A few subjects can agree by chance far more closely than people do. */
const LEAST_DEVIATION = 0.05

const FIGURES = [
  { title: 'volume', of: (row: Measurement) => row.volumeMl || undefined },
  { title: 'thickness', of: (row: Measurement) => row.thicknessMm },
  { title: 'Dice', of: (row: Measurement) => row.comparison?.dice ?? undefined },
]

function spreadOf(values: number[]): Spread | undefined {
  if (values.length < SMALLEST_COHORT) return undefined
  const middle = median(values)
  const spread = 1.4826 * median(values.map((value) => Math.abs(value - middle)))
  return { median: middle, deviation: Math.max(spread, LEAST_DEVIATION * middle) }
}

/**
 * The subjects with their doubts, the most doubtful first. Lesions come in any size and may be absent, so that only
 * for `anatomy` does an unusual volume count.
 */
export function rankByDoubt(subjects: readonly SubjectOutcome[], anatomy: boolean): ReviewedSubject[] {
  const done = subjects.flatMap(({ outcome }) => (outcome.status === 'done' ? outcome : []))
  const figures = anatomy ? FIGURES : FIGURES.slice(-1)
  const spreads = new Map(
    Array.from(
      Map.groupBy(
        done.flatMap(({ rows }) => rows),
        ({ name }) => name,
      ),
      ([name, rows]) => [name, figures.map(({ of }) => spreadOf(rows.flatMap((row) => of(row) ?? [])))],
    ),
  )
  const warned = Map.groupBy(
    done.flatMap(({ warnings }) => warnings),
    String,
  )

  const doubtsOfRow = (row: Measurement): Doubt[] => {
    const { name, volumeMl, comparison } = row
    if (volumeMl === 0 && (anatomy || comparison)) return [{ weight: WEIGHTS.absent, text: `${name} was not found.` }]
    // A reference that leaves out a structure says nothing about it.
    const dice = comparison?.missing && anatomy ? 1 : (comparison?.dice ?? 1)
    if (dice < LOW_DICE)
      return [
        { weight: WEIGHTS.lowDice * (2 - dice), text: `${name} has a Dice of ${dice.toFixed(2)} with the reference.` },
      ]
    return figures.flatMap(({ title, of }, index) => {
      const [value, spread] = [of(row), spreads.get(name)![index]]
      if (value === undefined || !spread || (title === 'Dice' && (comparison?.missing || value > spread.median)))
        return []
      const deviations = Math.abs(value - spread.median) / spread.deviation
      if (!(deviations > OUTLIER_DEVIATIONS)) return []
      const text = `${name} has ${Math.round((100 * value) / spread.median)}% of the cohort's median ${title}.`
      return { weight: WEIGHTS.outlier + Math.log(deviations), text }
    })
  }
  const doubtsOf = (outcome: Outcome): Doubt[] => {
    if (outcome.status === 'failed') return [{ weight: WEIGHTS.failed, text: outcome.message }]
    if (outcome.status === 'waiting') return [{ weight: WEIGHTS.waiting, text: 'It has not been run.' }]
    // A warning that every subject gets tells none apart.
    const warnings = outcome.warnings.map((text) => ({ weight: WEIGHTS.warning / warned.get(text)!.length, text }))
    return [...outcome.rows.flatMap(doubtsOfRow), ...warnings]
  }

  return subjects
    .map((subject) => ({ subject, doubts: doubtsOf(subject.outcome) }))
    .map((entry) => ({ ...entry, score: entry.doubts.reduce((sum, { weight }) => sum + weight, 0) }))
    .sort((a, b) => b.score - a.score)
    .map(({ subject, doubts }) => ({ ...subject, doubts: doubts.map(({ text }) => text) }))
}
