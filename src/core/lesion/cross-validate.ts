import type { Compute } from '../compute/compute.ts'
import { InputError } from '../errors.ts'
import { progressWithin, type ReportProgress } from '../progress.ts'
import { findLesions } from './lesions.ts'
import type { LesionModel } from './model.ts'
import { lesionParameters } from './parameters.ts'
import { predictLesions } from './segment.ts'
import type { LoadCase } from './train.ts'

/** Each case's fold. The cases of one patient share theirs, or a model would be tested on what it has seen. */
export function foldsOf(patients: readonly string[], mostFolds: number): number[] {
  const distinct = [...new Set(patients)]
  if (distinct.length < 2) throw new InputError('cross-validation needs the cases of at least two patients')
  return patients.map((patient) => distinct.indexOf(patient) % mostFolds)
}

/** Each case's Dice under default settings, from a model that `trainOn` made of the other folds' cases. */
export async function crossValidate(
  compute: Compute,
  cases: readonly LoadCase[],
  folds: readonly number[],
  trainOn: (indices: number[], report: ReportProgress) => Promise<LesionModel>,
  report: ReportProgress,
): Promise<number[]> {
  const foldCount = new Set(folds).size
  const defaults = lesionParameters.parse({})
  const dice: number[] = []
  for (let fold = 0; fold < foldCount; fold++) {
    const within = progressWithin(report, fold / foldCount, (fold + 1) / foldCount)
    const stage = `Cross-validating: fold ${fold + 1} of ${foldCount}`
    const others = [...cases.keys()].filter((index) => folds[index] !== fold)
    const model = await trainOn(others, ({ fraction }) => within({ fraction, stage }))
    for (const index of [...cases.keys()].filter((own) => folds[own] === fold)) {
      const unseen = await cases[index]()
      const { probabilities, labels, threshold } = predictLesions(compute, model, unseen, defaults)
      dice[index] = diceOf(
        findLesions(probabilities, labels, { ...defaults, threshold }).map.voxels,
        unseen.labels.voxels,
      )
    }
  }
  return dice
}

/** Of all labels together. Two empty maps agree fully. */
export function diceOf(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let [both, total] = [0, 0]
  for (let offset = 0; offset < a.length; offset++) {
    if (a[offset] !== 0) total++
    if (b[offset] !== 0) total++
    if (a[offset] !== 0 && b[offset] !== 0) both++
  }
  return total === 0 ? 1 : (2 * both) / total
}
