import { InputError } from '../core/errors.ts'
import { progressWithin, type ReportProgress } from '../core/progress.ts'
import { findScans } from '../formats/find.ts'
import type { FoundScan, SkippedFile } from '../formats/scan.ts'

const SHARE_OF_SEARCH = 0.25

export interface Outcomes<Result> {
  volumes: Result[]
  /** A message for each volume that could not be read. */
  failures: string[]
  skipped: SkippedFile[]
}

/** Runs `visit` on every volume of an input. An unreadable one does not stop the others; only all of them do. */
export async function eachScan<Result>(
  path: string,
  report: ReportProgress,
  visit: (found: FoundScan, index: number) => Promise<Result>,
): Promise<Outcomes<Result>> {
  const { scans, skipped } = await findScans(path, progressWithin(report, 0, SHARE_OF_SEARCH))
  const outcomes: Outcomes<Result> = { volumes: [], failures: [], skipped }
  for (const [index, found] of scans.entries()) {
    progressWithin(report, SHARE_OF_SEARCH, 1)({ fraction: index / scans.length, stage: 'Reading volumes' })
    try {
      outcomes.volumes.push(await visit(found, index))
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      outcomes.failures.push(error.message)
    }
  }
  if (outcomes.volumes.length === 0) throw new InputError(outcomes.failures[0])
  return outcomes
}
