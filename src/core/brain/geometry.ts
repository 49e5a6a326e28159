import type { Compute } from '../compute/compute.ts'
import { distanceMm } from '../filters/distance.ts'
import { smooth } from '../filters/gaussian.ts'
import { ramp } from '../numbers.ts'
import { spacingMm, voxelCount, type Mask } from '../volume/volume.ts'
import type { PreparedBrain } from './prepare.ts'
import type { TissueShares } from './tissue-shares.ts'
import { findVentricles } from './ventricles.ts'

/** How each voxel of the coarse grid lies to the primary structures. */
export interface Geometry {
  ventricles: Mask
  /** Falls from 1 in the ventricles to 0 at 8 mm from them. */
  ventricleNearby: Float32Array
  /** The same everywhere: 0 for slices of 1 mm, and 1 from 3 mm on, where hardly a voxel is pure cortex. */
  sliceThickness: Float32Array
  /** The share of CSF within about 2 mm. */
  csfNearby: Float32Array
  /**
   * The share of the same neighbourhood that is outside the mask, if most of the mask's surface is CSF. Such a mask
   * follows the skull, so that what looks like tissue at its edge is dura or sinus. It is 0 for one that hugs the cortex.
   */
  skullNearby: Float32Array
}

const NEARBY_MM = 1.8
/** Any mask has a thin rim of CSF; only one that follows the skull still has much at this depth. */
const SURFACE_LAYER_MM = [3.5, 7]
const VENTRICLE_REACH_MM = 8

export function measureGeometry(
  compute: Compute,
  shares: TissueShares,
  { mask, surface: { inside, depthMm } }: PreparedBrain,
): Geometry {
  const followsSkull = ramp(csfShareOfSurface(shares, depthMm.voxels), 0.18, 0.27)
  const csfNearby = smooth(compute, shares.csf, NEARBY_MM)
  const ventricles = findVentricles(compute, csfNearby, shares.white, depthMm)
  const thickness = ramp(Math.max(...spacingMm(mask)), 1, 3)
  return {
    ventricles,
    ventricleNearby: fallingFrom(1, VENTRICLE_REACH_MM, distanceMm(compute, ventricles).voxels),
    sliceThickness: compute.reserve(Float32Array, voxelCount(inside)).fill(thickness),
    csfNearby: csfNearby.voxels,
    skullNearby: fallingFrom(followsSkull, 1, smooth(compute, inside, NEARBY_MM).voxels),
  }
}

function csfShareOfSurface({ csf, inside }: TissueShares, depthMm: Float32Array): number {
  const [fromMm, toMm] = SURFACE_LAYER_MM
  let [surfaceCsf, surface] = [0, 1e-9]
  for (let at = 0; at < depthMm.length; at++) {
    if (depthMm[at] < fromMm || depthMm[at] > toMm) continue
    surfaceCsf += csf.voxels[at]
    surface += inside.voxels[at]
  }
  return surfaceCsf / surface
}

/** Replaces each value by a height that falls from `top` at 0 to nothing at `reach`. */
function fallingFrom(top: number, reach: number, values: Float32Array): Float32Array {
  for (let at = 0; at < values.length; at++) values[at] = values[at] < reach ? top * (1 - values[at] / reach) : 0
  return values
}
