import type { Measurement } from '../metrics/measurements.ts'
import type { Plane } from '../pictures/slice-picture.ts'
import type { LabelInfo } from '../volume/labels.ts'

/** What became of one subject. */
export type Outcome =
  | { status: 'waiting' }
  | { status: 'failed'; message: string }
  | {
      status: 'done'
      side?: LabelInfo['side']
      rows: Measurement[]
      warnings: string[]
      /** Its folder has a picture `<name>.png` of each. */
      planes: Plane[]
      oriented: boolean
    }

export interface SubjectOutcome {
  id: string
  /** The name of its folder of results. */
  folder: string
  outcome: Outcome
}

export interface ReviewedSubject extends SubjectOutcome {
  /** Why someone should look at it first. */
  doubts: string[]
}
