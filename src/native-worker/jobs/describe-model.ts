import { BRAIN_MODEL_FORMAT } from '../../core/brain/model.ts'
import { summaryOf } from '../../core/lesion/model.ts'
import { readModelFile } from '../../formats/model-file.ts'
import { defineJob } from '../job.ts'
import { readKneeModel } from '../knee-model.ts'
import { LESION_MODEL } from '../lesion/model-format.ts'
import type { RunRecord } from '../segmentation/result.ts'

const SUMMARIES = {
  brain: async (path: string) => ({ caseCount: (await readModelFile(path, BRAIN_MODEL_FORMAT)).caseCount }),
  knee: async (path: string) => ({ caseCount: (await readKneeModel(path)).caseCount }),
  lesion: async (path: string) => summaryOf(await readModelFile(path, LESION_MODEL)),
}

/** Checks a model file in full, and gives what the library shows of it. */
export default defineJob(
  'describe-model',
  async ({ workflow, path }: { workflow: RunRecord['workflow']; path: string }) => SUMMARIES[workflow](path),
)
