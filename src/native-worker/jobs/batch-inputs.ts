import { InputError } from '../../core/errors.ts'
import { chooseChannels, findSubjects } from '../batch/discovery.ts'
import { defineJob } from '../job.ts'
import type { BatchPlanRequest } from './batch-plan.ts'

/** The files that one subject of a cohort was segmented from, and its reference. */
export default defineJob('batch-inputs', async (request: BatchPlanRequest & { subjectId: string }) => {
  const { settings, out, subjectId } = request
  const subject = (await findSubjects(request, settings, out)).find(({ id }) => id === subjectId)
  if (!subject) throw new InputError(`${request.input}: this subject is no longer there`)
  const masks = [subject.mask, subject.bones, subject.reference].flatMap((source) => source?.path ?? [])
  return { images: chooseChannels(subject, settings).map(({ path }) => path), masks }
})
