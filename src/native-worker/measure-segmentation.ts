import type { Compute } from '../core/compute/compute.ts'
import { blame } from '../core/errors.ts'
import { survey, type SurveyedMap } from '../core/metrics/alignment.ts'
import { measure, type Measurement } from '../core/metrics/measurements.ts'
import type { Underlay } from '../formats/belonging.ts'
import { readLabelMap, type ScanSource } from '../formats/read.ts'
import { withCartilage } from './cartilage.ts'

/** The figures of a report or table. A reference made of contours is drawn on `image`. */
export async function measureSegmentation(
  compute: Compute,
  map: SurveyedMap,
  referenceSource: ScanSource | undefined,
  image: Underlay,
  lesions: boolean,
): Promise<{ rows: Measurement[]; reference?: SurveyedMap; warnings: string[] }> {
  const read = referenceSource && (await readLabelMap(referenceSource, image))
  const surveyed = read && (await blame(referenceSource.path, () => survey(read.map)))
  const { test, reference, ...cartilage } = await withCartilage(compute, map, surveyed)
  const { rows, warnings } = await blame(referenceSource?.path ?? '', () => measure(compute, test, reference, lesions))
  return { rows, reference, warnings: [...(read?.warnings ?? []), ...warnings, ...cartilage.warnings] }
}
