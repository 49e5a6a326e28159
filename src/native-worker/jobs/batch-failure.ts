import { recordFailure } from '../batch/store.ts'
import { defineJob } from '../job.ts'
import type { BatchSubjectRequest } from './batch-subject.ts'

/** Records why a subject's solver ended, which that solver could not. */
export default defineJob(
  'batch-failure',
  async ({ message, ...request }: BatchSubjectRequest & { message: string }) => {
    await recordFailure(request, message)
  },
)
