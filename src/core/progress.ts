export interface Progress {
  /** Of the whole job, from 0 to 1. */
  fraction: number
  /** What is going on, for the user. It holds no patient details. */
  stage: string
  /** The solver's measure of convergence after each iteration so far, for a live plot. */
  objective?: number[]
}

export type ReportProgress = (progress: Progress) => void

/** A reporter for a step that takes up the part of a job between the fractions `from` and `to`. */
export function progressWithin(report: ReportProgress, from: number, to: number): ReportProgress {
  return (progress) => report({ ...progress, fraction: from + (to - from) * progress.fraction })
}
