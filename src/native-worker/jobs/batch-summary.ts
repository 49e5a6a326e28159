import { join } from 'node:path'
import { rankByDoubt } from '../../core/cohort/doubts.ts'
import type { Outcome } from '../../core/cohort/outcome.ts'
import { InputError } from '../../core/errors.ts'
import { writeFileAtomically } from '../../formats/atomic-file.ts'
import { statisticsCsv, structureTable, type MeasuredSubject, type StructureTable } from '../../formats/cohort-table.ts'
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
  type SubjectResult,
} from '../batch/store.ts'
import { defineJob } from '../job.ts'

export interface BatchSummary {
  /** The paths of the three files written. */
  table: string
  statistics: string
  contactSheet: string
  /** Means and spreads, once two subjects are done. */
  overall?: StructureTable
  /** The most doubtful first. `folder` holds labels.nii.gz, run.json and a picture per plane. */
  subjects: (MeasuredSubject & { id: string; folder: string; status: Outcome['status']; doubts: string[] })[]
}

function measuredOf(outcome: SubjectResult): MeasuredSubject {
  return { rows: outcome.status === 'done' ? outcome.rows : [], unscaled: outcome.unscaled ?? false }
}

/** Gathers what the subjects' runs, of any shards, have left in `out`. It may be run at any time. */
export default defineJob('batch-summary', async ({ out }: { out: string }): Promise<BatchSummary> => {
  const plan = readRecord<Plan>(planPath(out))
  if (!plan) throw new InputError(`${out}: the folder holds no readable batch.json, so no batch was run into it`)
  const outcomes = plan.subjects.map((subject) => {
    const stored = readRecord<StoredOutcome>(outcomePath(subjectFolder(out, subject)))
    const outcome: SubjectResult = stored?.settingsKey === plan.settingsKey ? stored.outcome : { status: 'waiting' }
    return { ...subject, outcome }
  })
  const ranked = rankByDoubt(outcomes, plan.workflow !== 'lesion').map((subject) => ({
    ...subject,
    ...measuredOf(subject.outcome),
  }))
  const doubtsOf = new Map(ranked.map(({ id, doubts }) => [id, doubts.join(' ')]))
  const records = outcomes.flatMap(({ id, outcome }): MeasurementRecord[] => {
    const { rows, unscaled } = measuredOf(outcome)
    const side = plan.workflow === 'knee' ? { side: outcome.status === 'done' ? outcome.side : undefined } : {}
    const facts = { subject: id, status: outcome.status, ...side, reviewed: 'no', doubts: doubtsOf.get(id) }
    return rows.length > 0 ? rows.map((row) => ({ facts, row, unscaled })) : [{ facts, unscaled }]
  })
  const done = ranked.filter(({ outcome }) => outcome.status === 'done')
  const overall = done.length > 1 ? structureTable(done) : undefined

  const [table, statistics, contactSheet] = ['results.csv', 'summary.csv', 'review.html'].map((name) => join(out, name))
  await writeFileAtomically(table, measurementCsv(records))
  await writeFileAtomically(statistics, statisticsCsv(done))
  await writeFileAtomically(
    contactSheet,
    renderContactSheet(`Cohort review: ${plan.workflow}`, ranked, overall, SUBJECTS),
  )
  const subjects = ranked.map(({ outcome, ...subject }) => ({
    ...subject,
    folder: subjectFolder(out, subject),
    status: outcome.status,
  }))
  return { table, statistics, contactSheet, overall, subjects }
})
