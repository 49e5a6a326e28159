import type { Compute } from '../compute/compute.ts'
import { maskAbove } from '../volume/labels.ts'
import type { Mask } from '../volume/volume.ts'
import { distanceMm } from './distance.ts'

/** Keeps a voxel at exactly the radius from falling either way by rounding. */
const TOLERANCE_MM = 1e-4

/** Adds every voxel whose centre is within `radiusMm` of one in the mask. */
export function dilate(compute: Compute, mask: Mask, radiusMm: number): Mask {
  const far = compute.scratch(() => maskAbove(distanceMm(compute, mask), radiusMm + TOLERANCE_MM))
  for (let offset = 0; offset < far.voxels.length; offset++) far.voxels[offset] ^= 1
  return far
}

/** Removes every voxel within `radiusMm` of one outside the mask. The edge of the grid does not erode. */
export function erode(compute: Compute, mask: Mask, radiusMm: number): Mask {
  return compute.scratch(() => maskAbove(distanceMm(compute, mask, { to: 'outside' }), radiusMm + TOLERANCE_MM))
}
