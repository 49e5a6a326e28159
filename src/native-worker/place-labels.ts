import { InputError } from '../core/errors.ts'
import { labelCounts, type LabelVoxels } from '../core/volume/labels.ts'
import { resampleNearest } from '../core/volume/resample.ts'
import { sameGrid, voxelVolumeMl, type Grid, type Volume } from '../core/volume/volume.ts'
import { checkPlaceable } from '../formats/belonging.ts'

/** Resampling changes a volume a little; beyond this, part of the mask has fallen outside the image. */
const TOLERATED_LOSS = 0.1

function labelledMl(map: Volume<LabelVoxels>): number {
  return (map.voxels.length - labelCounts(map.voxels)[0]) * voxelVolumeMl(map)
}

/** A mask or label map on the grid of its image, placed by world coordinates. Warnings call it `noun`. */
export function placeLabels<Map extends Volume<LabelVoxels>>(
  own: Map,
  image: Grid,
  noun: 'mask' | 'label map' = 'mask',
): { map: Map; warnings: string[] } {
  checkPlaceable(own, image)
  const map = { ...own, ...resampleNearest(own, image) }
  if (sameGrid(own, image)) return { map, warnings: [] }
  const [beforeMl, afterMl] = [own, map].map(labelledMl)
  if (beforeMl > 0 && afterMl === 0) {
    throw new InputError(`the ${noun} lies outside the image, going by the positions in their headers`)
  }
  const warnings = [`The ${noun} is on another grid, and was placed by the patient's coordinates.`]
  if (afterMl < (1 - TOLERATED_LOSS) * beforeMl) {
    warnings.push(`Only ${Math.round((100 * afterMl) / beforeMl)}% of the ${noun} lies in the image.`)
  }
  return { map, warnings }
}
