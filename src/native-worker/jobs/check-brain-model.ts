import { BRAIN_MODEL_FORMAT } from '../../core/brain/model.ts'
import { readModelFile } from '../../formats/model-file.ts'
import { defineJob } from '../job.ts'

export default defineJob('check-brain-model', async ({ path }: { path: string }) => ({
  caseCount: (await readModelFile(path, BRAIN_MODEL_FORMAT)).caseCount,
}))
