import type { Compute } from '../core/compute/compute.ts'
import { InputError } from '../core/errors.ts'
import type { KneeMeasurements } from '../core/knee/cartilage/measure.ts'
import type { SurveyedMap } from '../core/metrics/alignment.ts'
import type { MeasuredMap } from '../core/metrics/comparison.ts'
import { meaningOf, pairLabels, type LabelPair } from '../core/metrics/pairing.ts'
import { CARTILAGE } from '../core/volume/anatomy-codes.ts'
import { KNEE_LABELS } from '../core/volume/label-tables.ts'

/**
 * Adds the thickness of knee cartilage to a segmentation and to its reference, where the labels of either name it.
 * Other maps pass unchanged.
 */
export async function withCartilage(
  compute: Compute,
  test: SurveyedMap,
  reference?: SurveyedMap,
  pairs: LabelPair[] = pairLabels(reference?.labels ?? [], test.labels),
): Promise<{ test: MeasuredMap; reference?: MeasuredMap; warnings: string[] }> {
  const namesOf = (map: SurveyedMap | undefined, values: number[]): (string | undefined)[] =>
    map?.labels.filter(({ value }) => values.includes(value)).map(meaningOf) ?? []
  const structures = pairs.flatMap((pair) => {
    const names = [...namesOf(test, pair.test), ...namesOf(reference, pair.reference)]
    const label = KNEE_LABELS.find((known) => names.includes(meaningOf(known)))
    return label ? { pair, label } : []
  })
  if (!structures.some(({ label }) => label.anatomy === CARTILAGE)) return { test, reference, warnings: [] }

  const [{ measureKnee }, { thickSlicesWarning }, { readKneeModel }] = await Promise.all([
    import('../core/knee/cartilage/measure.ts'),
    import('../core/knee/warnings.ts'),
    import('./knee-model.ts'),
  ])
  const model = await readKneeModel()
  const warnings = new Set<string>()
  const measured = (map: SurveyedMap, side: keyof LabelPair): MeasuredMap => {
    const kneeValue = new Uint8Array(65536)
    for (const { pair, label } of structures) for (const value of pair[side]) kneeValue[value] = label.value
    const alike = map.regions.keys().every((value) => kneeValue[value] === value)
    const voxels = alike ? map.voxels : map.voxels.map((value) => kneeValue[value])
    try {
      const knee: KneeMeasurements = compute.scratch(() =>
        measureKnee(compute, model, { ...map, voxels, side: map.side ?? test.side }),
      )
      if (!knee.thicknessReliable) warnings.add(thickSlicesWarning(map))
      const partsOf = (value: number): KneeMeasurements['compartments'] =>
        knee.compartments.filter(({ label }) => label === kneeValue[value])
      return { ...map, compartments: new Map(Array.from(map.regions.keys(), (value) => [value, partsOf(value)])) }
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      warnings.add(`The thickness of cartilage was not measured: ${error.message}.`)
      return map
    }
  }
  return {
    test: measured(test, 'test'),
    reference: reference && measured(reference, 'reference'),
    warnings: [...warnings],
  }
}
