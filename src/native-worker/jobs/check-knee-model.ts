import { defineJob } from '../job.ts'
import { readKneeModel } from '../knee-model.ts'

export default defineJob('check-knee-model', async ({ path }: { path: string }) => ({
  caseCount: (await readKneeModel(path)).caseCount,
}))
