import { InputError } from '../errors.ts'
import { enclose, gridOfBox, padBox, type Box } from '../volume/box.ts'
import { boxOnGrid } from '../volume/covering.ts'
import type { LabelMap } from '../volume/labels.ts'
import { labelRegions, maskInBox, type Region } from '../volume/regions.ts'
import { resampleNearest } from '../volume/resample.ts'
import { MAX_VOXELS, sameGrid, voxelCount, type Grid, type Mask } from '../volume/volume.ts'
import type { LabelPair } from './pairing.ts'

/** A label map whose regions have been found. */
export interface SurveyedMap extends LabelMap {
  regions: Map<number, Region>
}

/** The boxes of even a fine parcellation cover its grid only some ten times over. */
const MOST_COVERINGS = 100

/** Refuses an image given in place of labels, whose every grey value would take a pass over the whole grid. */
export function survey(map: LabelMap): SurveyedMap {
  const regions = labelRegions(map)
  const covered = regions.values().reduce((sum, region) => sum + voxelCount(gridOfBox(map, region)), 0)
  if (covered > MOST_COVERINGS * voxelCount(map)) {
    throw new InputError(`looks like an image, not a segmentation: ${regions.size} values are scattered all over it`)
  }
  return { ...map, regions }
}

export function regionsOf({ regions }: SurveyedMap, values: readonly number[]): Region[] {
  return values.flatMap((value) => regions.get(value) ?? [])
}

/** Refuses a box around labels that lie so far apart that they cannot belong to one scan. */
export function checkedGridOfBox(grid: Grid, box: Box): Grid {
  const part = gridOfBox(grid, box)
  if (voxelCount(part) > Math.min(MAX_VOXELS, Math.max(2 ** 27, 2 * voxelCount(grid)))) {
    throw new InputError('the segmentations lie far apart, going by the positions in their headers')
  }
  return part
}

/**
 * One structure of both maps on the reference's voxels. The box holds all of both, even past the reference's edges,
 * with a voxel of background around them (but not above and below a 2D image). One side must have the structure.
 */
export function alignPair(
  reference: SurveyedMap,
  test: SurveyedMap,
  pair: LabelPair,
): { reference: Mask; test: Mask; box: Box } {
  const testRegions = regionsOf(test, pair.test)
  const tight = enclose([
    ...regionsOf(reference, pair.reference),
    ...testRegions.map((region) => boxOnGrid(region, test, reference)),
  ])
  const box = padBox(tight, (axis) => Number(reference.dimensions[axis] > 1 || tight.end[axis] - tight.start[axis] > 1))
  const grid = checkedGridOfBox(reference, box)
  const direct = sameGrid(reference, test) || testRegions.length === 0
  return {
    reference: maskInBox(reference, pair.reference, box),
    test: direct
      ? { ...maskInBox(test, pair.test, box), ...grid }
      : resampleNearest(maskInBox(test, pair.test, enclose(testRegions)), grid),
    box,
  }
}
