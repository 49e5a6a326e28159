import { readFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { crc32 } from 'node:zlib'
import { z } from 'zod'
import { InputError } from '../core/errors.ts'
import { parseRunJson } from '../formats/run-json.ts'
import type { Library } from '../library/library.ts'
import { workflowSchema } from '../library/records.ts'
import { readImage } from '../library/series.ts'
import type failureJob from '../native-worker/jobs/batch-failure.ts'
import type inputsJob from '../native-worker/jobs/batch-inputs.ts'
import type { BatchPlanRequest, default as planJob } from '../native-worker/jobs/batch-plan.ts'
import type subjectJob from '../native-worker/jobs/batch-subject.ts'
import type { BatchSummary, default as summaryJob } from '../native-worker/jobs/batch-summary.ts'
import type { RunRecord } from '../native-worker/segmentation/result.ts'
import { copyDurably } from './deliver.ts'
import { importPaths } from './importing.ts'
import type { LibraryJob } from './jobs/library-job.ts'
import { DEFAULT_LIMIT_MINUTES, limitMinutesSchema } from './time-limit.ts'

export const cohortSchema = z.object({
  workflow: workflowSchema,
  input: z.string().min(1),
  references: z.string().optional(),
  out: z.string().min(1),
  limitMinutes: limitMinutesSchema.default(DEFAULT_LIMIT_MINUTES),
  modelId: z.string().optional(),
  channels: z.array(z.string()).min(1).optional(),
  acceptGaps: z.boolean().optional(),
  parameters: z.record(z.string(), z.unknown()),
})

export type Cohort = z.infer<typeof cohortSchema>

/** Runs the subjects that are not yet done, and writes the tables and the contact sheet. */
export async function runCohort(job: LibraryJob, cohort: Cohort, onSubject: (id: string) => void): Promise<void> {
  const { input, references, out, modelId, limitMinutes, ...settings } = cohort
  const model = modelId && (await job.model(modelId))
  const { pending, total } = await job.run<typeof planJob>(
    'batch-plan',
    { input, references, out, settings: { ...settings, model } },
    0,
    0,
  )
  for (const [index, request] of pending.entries()) {
    onSubject(request.subject.id)
    const done = total - pending.length + index
    const span = [done / total, (done + 1) / total] as const
    // A crash or a timeout costs the solver, and the next order gets a new one.
    await job
      .run<typeof subjectJob>('batch-subject', request, ...span, limitMinutes)
      .catch(({ message }) => job.run<typeof failureJob>('batch-failure', { ...request, message }, span[1], span[1]))
  }
  await job.run<typeof summaryJob>('batch-summary', { out }, 1, 1)
}

/** Brings a subject's scans, masks, reference and result into the library, to be reviewed and corrected there. */
export async function adoptSubject(
  library: Library,
  job: LibraryJob,
  { input, references, out, ...settings }: Cohort,
  subject: BatchSummary['subjects'][number],
): Promise<{ seriesId: string; segmentationId: string }> {
  const request: BatchPlanRequest = { input, references, out, settings }
  const { images, masks } = await job.run<typeof inputsJob>('batch-inputs', { ...request, subjectId: subject.id })
  const run = parseRunJson<RunRecord>(await readFile(join(subject.folder, 'run.json'), 'utf8'))
  const { seriesIds, duplicates } = await importPaths(library, job, images.slice(0, 1))
  for (const seriesId of [...seriesIds, ...duplicates.map(({ seriesId }) => seriesId)]) {
    // By content, since a folder may hold several series, and a file may have changed since it was segmented.
    const series = library.get('series', seriesId)
    const { voxels } = await readImage(library, series)
    const checksum = crc32(voxels)
    if (!run.inputs.some((input) => Number.parseInt(input.crc32, 16) === checksum)) continue
    // The batch knows that these are one subject's, whatever their names.
    const home = series.dicom ? {} : { patient: series.patient, studyId: series.studyId }
    await importPaths(library, job, images.slice(1), { amend: ({ dicom }) => (dicom ? {} : home) })
    for (const mask of masks) await importPaths(library, job, [mask], { ontoSeriesId: seriesId })
    const earlier = library
      .list('segmentation', seriesId)
      .find((other) => JSON.stringify(other.run) === JSON.stringify(run))
    if (earlier) return { seriesId, segmentationId: earlier.id }
    const folder = await job.folder()
    for (const file of [
      'run.json',
      ...['labels', ...run.maps.map(({ name }) => name)].map((name) => `${basename(name)}.nii.gz`),
    ]) {
      await copyDurably(join(subject.folder, file), join(folder, file))
    }
    return { seriesId, segmentationId: (await job.storeSegmentation(seriesId, folder)).id }
  }
  throw new InputError('The scan has changed since it was segmented. Run the batch again.')
}
