import { writeFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import type { Outcome } from '../../core/cohort/outcome.ts'
import { InputError } from '../../core/errors.ts'
import { survey, type SurveyedMap } from '../../core/metrics/alignment.ts'
import { drawOverview } from '../../core/pictures/overview.ts'
import { isUnscaled } from '../../core/volume/volume.ts'
import { writeIntoFolder } from '../../formats/atomic-folder.ts'
import type { Underlay } from '../../formats/belonging.ts'
import { readLabelMap, readScan } from '../../formats/read.ts'
import { encodePng } from '../../formats/report/page.ts'
import { chooseChannels } from '../batch/discovery.ts'
import { outcomePath, recordFailure, subjectFolder, writeRecord, type SubjectResult } from '../batch/store.ts'
import type { BatchSettings, Subject } from '../batch/subject.ts'
import { describeFailure } from '../failure.ts'
import { defineJob, type Job, type JobContext } from '../job.ts'
import { measureSegmentation, type Measured } from '../measure-segmentation.ts'
import { runJob } from '../run-job.ts'
import type { RunRecord } from '../segmentation/result.ts'

export interface BatchSubjectRequest {
  subject: Subject
  settings: BatchSettings
  settingsKey: string
  out: string
}

const INTERRUPTED = 'The run was interrupted on this subject.'

/** A failure is an outcome like any other. One is stored first, so that it stands if this process dies. */
export default defineJob('batch-subject', async (request: BatchSubjectRequest, context): Promise<Outcome> => {
  const folder = subjectFolder(request.out, request.subject)
  const earlier = await recordFailure(request, INTERRUPTED)
  try {
    const { result: outcome, names: files } = await writeIntoFolder(
      folder,
      (staging) => segment(request, staging, context),
      () => earlier.files.map((name) => basename(name)),
    )
    await writeRecord(outcomePath(folder), { ...earlier, files, outcome })
    return outcome
  } catch (error) {
    return (await recordFailure(request, describeFailure(error).message)).outcome
  }
})

async function segment(
  { subject, settings }: BatchSubjectRequest,
  out: string,
  context: JobContext,
): Promise<SubjectResult> {
  if (subject.problem) throw new InputError(subject.problem)
  const { workflow, model, modality, acceptGaps, save } = settings
  const { mask, bones, side } = subject
  const [image, ...channels] = chooseChannels(subject, settings)
  const parameters = { ...settings.parameters, ...(workflow === 'knee' && side && { side }) }
  const request = {
    image,
    channels,
    mask,
    bones,
    model,
    modality,
    acceptGaps,
    save,
    parameters,
    out,
    ignoreExtraChannels: !settings.channels && channels.length > 0,
  }
  const { warnings, inputs } = await context.compute.scratchAsync(() =>
    runJob<Job<string, typeof request, RunRecord>>(`segment-${workflow}`, request, context),
  )

  const map = survey((await readLabelMap({ path: join(out, 'labels.nii.gz') })).map)
  const { volume, invertedDisplay, dicom } = await readScan(
    channels.find(({ name }) => name === inputs[0].role) ?? image,
  )
  const measured = await measureAgainstReference(map, { volume: map, dicom }, subject, workflow === 'lesion', context)
  const pictures = drawOverview(volume, map, { slices: 1, longestSide: 256, invertedDisplay })
  for (const picture of pictures) await writeFile(join(out, `${picture.plane.name}.png`), encodePng(picture))
  return {
    status: 'done',
    side: map.side,
    rows: measured.rows,
    warnings: [...new Set([...warnings, ...measured.warnings])],
    planes: pictures.map(({ plane }) => plane),
    oriented: !volume.orientationUnknown,
    unscaled: isUnscaled(map),
  }
}

/** A reference that cannot be used costs the comparison, not the result. */
async function measureAgainstReference(
  map: SurveyedMap,
  image: Underlay,
  { reference }: Subject,
  lesions: boolean,
  { compute }: JobContext,
): Promise<Measured> {
  try {
    return await measureSegmentation(compute, map, { reference, image, lesions })
  } catch (error) {
    const alone = await measureSegmentation(compute, map, { image, lesions })
    return {
      ...alone,
      warnings: [...alone.warnings, `The reference could not be compared: ${describeFailure(error).message}`],
    }
  }
}
