import type { Compute } from '../compute/compute.ts'
import type { CompartmentResult } from '../knee/cartilage/measure.ts'
import type { ReportProgress } from '../progress.ts'
import { neutralLabel, type Label } from '../volume/labels.ts'
import { resampleNearest } from '../volume/resample.ts'
import { sameGrid, voxelCount, voxelVolumeMl } from '../volume/volume.ts'
import { alignPair, regionsOf, type SurveyedMap } from './alignment.ts'
import { ratio, type Figures } from './definitions.ts'
import { detectionFigures } from './detection.ts'
import { overlapFigures } from './overlap.ts'
import { meaningOf, pairLabels, type LabelPair } from './pairing.ts'
import { disagreementPerSlice, sliceAxis } from './slices.ts'
import { surfaceFigures } from './surface-distance.ts'

export interface MeasuredMap extends SurveyedMap {
  /** For knee cartilage, the parts of each label. */
  compartments?: Map<number, CompartmentResult[]>
}

export interface LabelComparison extends Figures {
  /** The reference's number, or the test's where the reference has none. */
  label: number
  name: string
  colour: string
  pair: LabelPair
  /** The side that has no voxel of it. */
  missing?: 'reference' | 'test'
}

export interface Comparison {
  /** A structure that neither side has is left out. */
  labels: LabelComparison[]
  /** Voxel counts in each slice of the reference, counted from 1 across its coarsest axis. */
  slices?: { slice: number; both: number; onlyReference: number; onlyTest: number }[]
  warnings: string[]
}

export interface ComparisonOptions {
  /** By default, `pairLabels`. */
  pairs?: LabelPair[]
  /** Whether to count found, missed and false lesions. */
  lesions?: boolean
  /** Whether to give the disagreement in each slice. */
  slices?: boolean
}

export function compareMaps(
  compute: Compute,
  reference: MeasuredMap,
  test: MeasuredMap,
  { pairs, lesions, slices }: ComparisonOptions = {},
  report?: ReportProgress,
): Comparison {
  const wanted = pairs ?? pairLabels(reference.labels, test.labels)
  const labels = wanted.flatMap((pair, index): LabelComparison[] => {
    report?.({ fraction: index / wanted.length, stage: 'Comparing' })
    const [referenceMl, testMl] = [volumeMl(reference, pair.reference), volumeMl(test, pair.test)]
    if (referenceMl + testMl === 0) return []
    const masks = alignPair(reference, test, pair)
    return [
      {
        ...describePair(reference, test, pair),
        missing: referenceMl === 0 ? 'reference' : testMl === 0 ? 'test' : undefined,
        ...overlapFigures(masks.reference, masks.test, voxelCount(reference)),
        referenceMl,
        testMl,
        volumeDifferenceMl: testMl - referenceMl,
        volumeDifferencePercent: ratio(100 * (testMl - referenceMl), referenceMl),
        ...surfaceFigures(compute, masks.reference, masks.test),
        ...thicknessFigures(meanThicknessMm(reference, pair.reference), meanThicknessMm(test, pair.test)),
        ...(lesions && detectionFigures(masks.reference, masks.test)),
      },
    ]
  })
  const warnings = pairs ? [] : wanted.flatMap((pair) => pairingWarning(reference, test, pair))
  if (!sameGrid(reference, test))
    warnings.push("The two are on different grids, and were matched by the patient's coordinates.")
  if (labels.some(({ missing }) => !missing) && labels.every(({ dice }) => !dice)) {
    warnings.push(
      'No structure overlaps its partner. Check that both belong to one scan, and how the labels are paired.',
    )
  }
  return { labels, slices: slices ? sliceRows(reference, test, wanted) : undefined, warnings }
}

function sliceRows(reference: SurveyedMap, test: SurveyedMap, pairs: LabelPair[]): Comparison['slices'] {
  const axis = sliceAxis(reference)
  const { both, onlyReference, onlyTest } = disagreementPerSlice(
    reference,
    resampleNearest(test, reference),
    pairs,
    axis,
  )
  return Array.from(both, (_, at) => ({
    slice: at + 1,
    both: both[at],
    onlyReference: onlyReference[at],
    onlyTest: onlyTest[at],
  }))
}

/** Over the bone that the cartilage covers. Merged labels share their compartments. */
export function meanThicknessMm({ compartments }: MeasuredMap, values: number[]): number | undefined {
  const parts = values.flatMap((value) => compartments?.get(value) ?? [])
  const areaMm2 = parts.reduce((sum, part) => sum + part.coveredAreaMm2, 0)
  return (
    ratio(
      parts.reduce((sum, part) => sum + part.coveredAreaMm2 * part.meanThicknessMm, 0),
      areaMm2,
    ) ?? undefined
  )
}

function thicknessFigures(reference: number | null = null, test: number | null = null): Figures {
  if (reference === null && test === null) return {}
  return {
    referenceThicknessMm: reference,
    testThicknessMm: test,
    thicknessDifferenceMm: reference && test && test - reference,
  }
}

function volumeMl(map: SurveyedMap, values: number[]): number {
  return regionsOf(map, values).reduce((sum, { voxels }) => sum + voxels, 0) * voxelVolumeMl(map)
}

function labelsOf({ labels }: SurveyedMap, values: number[]): Label[] {
  return values.map((value) => labels.find((label) => label.value === value) ?? neutralLabel(value))
}

/** Takes the name from the side that has one. */
function describePair(reference: SurveyedMap, test: SurveyedMap, pair: LabelPair): LabelComparison {
  const sides = [labelsOf(reference, pair.reference), labelsOf(test, pair.test)].filter((side) => side.length > 0)
  const named = sides.find((side) => side.every(meaningOf)) ?? sides[0]
  return { label: sides[0][0].value, name: named.map(({ name }) => name).join(' + '), colour: named[0].colour, pair }
}

function pairingWarning(reference: SurveyedMap, test: SurveyedMap, pair: LabelPair): string[] {
  const [[a], [b]] = [labelsOf(reference, pair.reference), labelsOf(test, pair.test)]
  if (!a || !b) return []
  const namesDiffer = meaningOf(a) && meaningOf(b) && meaningOf(a) !== meaningOf(b)
  if (!namesDiffer && a.value === b.value) return []
  return [`"${a.name}" (${a.value}) of the reference is compared with "${b.name}" (${b.value}) of the test.`]
}
