import type { Mask } from '../volume/volume.ts'
import { ratio, type Figures } from './definitions.ts'

/** Of two masks of 0 and 1 on one grid, cut from a grid of `fieldVoxels`, which only kappa depends on. */
export function overlapFigures({ voxels: a }: Mask, { voxels: b }: Mask, fieldVoxels: number): Figures {
  let [reference, test, both] = [0, 0, 0]
  for (let offset = 0; offset < a.length; offset++) {
    reference += a[offset]
    test += b[offset]
    both += a[offset] & b[offset]
  }
  const either = reference + test - both
  const total = Math.max(fieldVoxels, either)
  // kappa = (observed - chance) / (1 - chance), multiplied out.
  const chance = (reference * test) / total
  return {
    dice: ratio(2 * both, reference + test),
    jaccard: ratio(both, either),
    kappa: ratio(2 * (both - chance), reference + test - 2 * chance),
    sensitivity: ratio(both, reference),
    precision: ratio(both, test),
  }
}
