import { BRAIN_MODEL_FORMAT } from '../../core/brain/model.ts'
import type { TrainingCase } from '../../core/brain/training/study.ts'
import { trainBrain } from '../../core/brain/training/train.ts'
import { blame, InputError } from '../../core/errors.ts'
import { maskAbove, presentLabels } from '../../core/volume/labels.ts'
import { withVoxels } from '../../core/volume/volume.ts'
import { writeModelFile } from '../../formats/model-file.ts'
import { defineJob } from '../job.ts'
import { readCase, type CaseSource, type LabelledCase } from '../training/cases.ts'

export default defineJob(
  'train-brain',
  async ({ cases, out }: { cases: CaseSource[]; out: string }, { compute, report }) => {
    const warnings = new Set<string>()
    const eachCase = async (use: (source: TrainingCase) => void): Promise<void> => {
      for (const source of cases) {
        const read = await readCase(source)
        for (const warning of read.warnings) warnings.add(warning)
        await blame(source.name, () => use(asTrainingCase(read)))
      }
    }
    const model = await trainBrain(compute, eachCase, report)
    await writeModelFile(out, BRAIN_MODEL_FORMAT, model)
    return {
      caseCount: model.caseCount,
      interaction: model.interaction,
      wholeHead: model.head !== undefined,
      warnings: [...warnings],
    }
  },
)

function asTrainingCase({ channels, labels, mask }: LabelledCase): TrainingCase {
  if (channels.length !== 1)
    throw new InputError(`the case has ${channels.length} images; name the one to learn from, as in --channels t1`)
  const present = presentLabels(labels.voxels).join(', ')
  if (present !== '1, 2, 3')
    throw new InputError(`the labels must be 1 (CSF), 2 (grey) and 3 (white), but are ${present || 'empty'}`)
  return {
    image: channels[0].volume,
    labels: withVoxels(labels, new Uint8Array(labels.voxels)),
    mask: mask ?? maskAbove(labels, 0),
  }
}
