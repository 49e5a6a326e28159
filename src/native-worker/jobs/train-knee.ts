import { BONES, type Side } from '../../core/knee/anatomy.ts'
import { ENOUGH_CASES } from '../../core/knee/parameters.ts'
import { trainKnee } from '../../core/knee/training/train.ts'
import type { Combination } from '../../core/geometric-prior/prior.ts'
import { KNEE_LABELS } from '../../core/volume/label-tables.ts'
import { writeModelFile } from '../../formats/model-file.ts'
import { readLabelMap } from '../../formats/read.ts'
import { defineJob } from '../job.ts'
import { KNEE_MODEL } from '../knee-model.ts'
import type { CaseSource } from '../training/cases.ts'

export interface KneeTrainingReport {
  cases: { name: string; side: Side }[]
  /** Per cartilage, how well each choice of primitives predicts it in cases left out. */
  structures: { name: string; combinations: (Omit<Combination, 'weights'> & { chosen: boolean })[] }[]
  warnings: string[]
}

export default defineJob(
  'train-knee',
  async (
    { cases, out }: { cases: Pick<CaseSource, 'name' | 'labels'>[]; out: string },
    { compute, report },
  ): Promise<KneeTrainingReport> => {
    const warnings = new Set<string>()
    const readers = cases.map(({ name, labels }) => ({
      name,
      async read() {
        const read = await readLabelMap(labels)
        for (const warning of read.warnings) warnings.add(`${name}: ${warning}`)
        return read.map
      },
    }))
    const { model, sides } = await trainKnee(compute, readers, report)
    await writeModelFile(out, KNEE_MODEL, model)
    if (cases.length < ENOUGH_CASES)
      warnings.add(`${cases.length} cases show little of how knees vary; ${ENOUGH_CASES} or more make a better model.`)
    return {
      cases: cases.map(({ name }, index) => ({ name, side: sides[index] })),
      structures: model.bones.map(({ prior }, bone) => ({
        name: KNEE_LABELS[BONES[bone].cartilage - 1].name,
        combinations: prior.combinations
          .map(({ primitives, explained, dice }, index) => ({
            primitives,
            explained,
            dice,
            chosen: index === prior.chosen,
          }))
          .filter(({ primitives }) => primitives.length > 0),
      })),
      warnings: [...warnings],
    }
  },
)
