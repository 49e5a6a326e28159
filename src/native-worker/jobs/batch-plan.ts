import { readFileSync } from 'node:fs'
import { crc32 } from 'node:zlib'
import { InputError } from '../../core/errors.ts'
import { VERSION } from '../../core/version.ts'
import { isOccupied } from '../../formats/atomic-folder.ts'
import { findSubjects, type CohortSource } from '../batch/discovery.ts'
import {
  inputsKeyOf,
  keyOf,
  outcomePath,
  planPath,
  readRecord,
  subjectFolder,
  writeRecord,
  type Plan,
  type StoredOutcome,
} from '../batch/store.ts'
import type { BatchSettings } from '../batch/subject.ts'
import { defineJob } from '../job.ts'
import type { BatchSubjectRequest } from './batch-subject.ts'

export interface BatchPlanRequest extends CohortSource {
  settings: BatchSettings
  /** The folder of results. If it holds an earlier run with these settings, that is resumed. */
  out: string
  /** Takes every `count`th subject, starting with number `index`, from 1. */
  shard?: { index: number; count: number }
  /** Runs finished subjects again, and allows other settings than before. */
  force?: boolean
}

export interface BatchPlan {
  /** For `batch-subject`: those of this shard that are not yet done. */
  pending: BatchSubjectRequest[]
  /** The subjects of this shard. */
  total: number
}

export default defineJob('batch-plan', async (request: BatchPlanRequest): Promise<BatchPlan> => {
  const { settings, out, force, shard = { index: 1, count: 1 } } = request
  const subjects = await findSubjects(request, settings, out)
  const { workflow, channels, series, modality, acceptGaps, save, model, parameters } = settings
  const modelKey = model && crc32(readFileSync(model))
  const settingsKey = keyOf([
    VERSION,
    workflow,
    channels,
    series,
    modality,
    acceptGaps || undefined,
    save,
    modelKey,
    Object.entries(parameters).sort(),
  ])

  // Listed before the plan is read: another shard may be writing it at this moment.
  const occupied = isOccupied(out)
  const earlier = readRecord<Plan>(planPath(out))
  if (!force && (earlier ? earlier.settingsKey !== settingsKey : occupied)) {
    const cause = earlier ? 'holds results of other settings, another model or another version' : 'is not empty'
    throw new InputError(`${out}: the folder ${cause}; choose another, or give --force to overwrite results in it`)
  }
  await writeRecord(planPath(out), {
    workflow,
    settingsKey,
    subjects: subjects.map(({ id, folder }) => ({ id, folder })),
  })

  const mine = subjects.filter((_, index) => index % shard.count === shard.index - 1)
  const pending: BatchSubjectRequest[] = []
  for (const subject of mine) {
    const stored = force ? undefined : readRecord<StoredOutcome>(outcomePath(subjectFolder(out, subject)))
    const finished =
      stored?.outcome.status === 'done' &&
      stored.settingsKey === settingsKey &&
      stored.inputsKey === (await inputsKeyOf(subject))
    if (!finished) pending.push({ subject, settings, settingsKey, out })
  }
  return { pending, total: mine.length }
})
