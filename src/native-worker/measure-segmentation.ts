import type { Compute } from '../core/compute/compute.ts'
import { blame } from '../core/errors.ts'
import { survey, type SurveyedMap } from '../core/metrics/alignment.ts'
import { measure, type Measurement } from '../core/metrics/measurements.ts'
import type { LabelPair } from '../core/metrics/pairing.ts'
import type { Underlay } from '../formats/belonging.ts'
import { readLabelMap, type ScanSource } from '../formats/read.ts'
import { withCartilage } from './cartilage.ts'
import { applyMatching } from './export/matching.ts'

interface Against {
  reference?: ScanSource
  /** What a reference made of contours is drawn on. */
  image: Underlay
  pairs?: LabelPair[]
  lesions: boolean
}

export interface Measured {
  rows: Measurement[]
  /** With the labels that the rows have. */
  test: SurveyedMap
  reference?: SurveyedMap
  warnings: string[]
}

/** The figures of a report or table. */
export async function measureSegmentation(
  compute: Compute,
  map: SurveyedMap,
  { reference: source, image, pairs, lesions }: Against,
): Promise<Measured> {
  const read = source && (await readLabelMap(source, image))
  const surveyed = read && (await blame(source.path, () => survey(read.map)))
  const sides = surveyed && pairs ? applyMatching(surveyed, map, pairs) : { reference: surveyed, test: map }
  const { test, reference, ...cartilage } = await withCartilage(compute, sides.test, sides.reference)
  const { rows, warnings } = await blame(source?.path ?? '', () => measure(compute, test, reference, lesions))
  return { rows, test, reference, warnings: [...(read?.warnings ?? []), ...warnings, ...cartilage.warnings] }
}
