import { summaryOf } from '../../core/lesion/model.ts'
import { readModelFile } from '../../formats/model-file.ts'
import { defineJob } from '../job.ts'
import { LESION_MODEL } from '../lesion/model-format.ts'

export default defineJob('read-lesion-model', async ({ path }: { path: string }) =>
  summaryOf(await readModelFile(path, LESION_MODEL)),
)
