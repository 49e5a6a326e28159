import { join } from 'node:path'
import { rankByDoubt } from '../../core/cohort/doubts.ts'
import type { Outcome, SubjectOutcome } from '../../core/cohort/outcome.ts'
import { InputError } from '../../core/errors.ts'
import type { Measurement } from '../../core/metrics/measurements.ts'
import { writeFileAtomically } from '../../formats/atomic-file.ts'
import { measurementCsv, type MeasurementRecord } from '../../formats/measurement-table.ts'
import { renderContactSheet } from '../../formats/report/contact-sheet.ts'
import {
  outcomePath,
  planPath,
  readRecord,
  subjectFolder,
  SUBJECTS,
  type Plan,
  type StoredOutcome,
} from '../batch/store.ts'
import { defineJob } from '../job.ts'

export interface BatchSummary {
  /** The paths of the two files written. */
  table: string
  contactSheet: string
  /** The most doubtful first. `folder` holds labels.nii.gz, run.json and a picture per plane. */
  subjects: { id: string; folder: string; status: Outcome['status']; doubts: string[]; rows: Measurement[] }[]
}

/** Gathers what the subjects' runs, of any shards, have left in `out`. It may be run at any time. */
export default defineJob('batch-summary', async ({ out }: { out: string }): Promise<BatchSummary> => {
  const plan = readRecord<Plan>(planPath(out))
  if (!plan) throw new InputError(`${out}: the folder holds no readable batch.json, so no batch was run into it`)
  const outcomes = plan.subjects.map((subject): SubjectOutcome => {
    const stored = readRecord<StoredOutcome>(outcomePath(subjectFolder(out, subject)))
    return { ...subject, outcome: stored?.settingsKey === plan.settingsKey ? stored.outcome : { status: 'waiting' } }
  })
  const ranked = rankByDoubt(outcomes, plan.workflow !== 'lesion')
  const doubtsOf = new Map(ranked.map(({ id, doubts }) => [id, doubts.join(' ')]))
  const records = outcomes.flatMap(({ id, outcome }): MeasurementRecord[] => {
    const done = outcome.status === 'done' ? outcome : undefined
    const side = plan.workflow === 'knee' ? { side: done?.side } : {}
    const facts = { subject: id, status: outcome.status, ...side, reviewed: 'no', doubts: doubtsOf.get(id) }
    return done?.rows.length ? done.rows.map((row) => ({ facts, row })) : [{ facts }]
  })

  const [table, contactSheet] = [join(out, 'results.csv'), join(out, 'review.html')]
  await writeFileAtomically(table, measurementCsv(records))
  await writeFileAtomically(contactSheet, renderContactSheet(`Cohort review: ${plan.workflow}`, ranked, SUBJECTS))
  const subjects = ranked.map((subject) => ({
    id: subject.id,
    folder: subjectFolder(out, subject),
    status: subject.outcome.status,
    doubts: subject.doubts,
    rows: subject.outcome.status === 'done' ? subject.outcome.rows : [],
  }))
  return { table, contactSheet, subjects }
})
