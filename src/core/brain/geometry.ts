import type { Compute } from '../compute/compute.ts'
import type { EmFit } from '../em/fit.ts'
import { distanceMm } from '../filters/distance.ts'
import { smooth } from '../filters/gaussian.ts'
import { resize } from '../filters/resize.ts'
import { ramp } from '../numbers.ts'
import { spacingMm, voxelCount, withVoxels, type Mask, type Volume } from '../volume/volume.ts'
import type { PreparedBrain } from './prepare.ts'
import { BOX_REACH } from './surface.ts'
import { CSF, WHITE } from './tissues.ts'
import { findVentricles } from './ventricles.ts'

/** What a first, intensity-only fit says of a brain's shape, on the coarse grid of its surface. */
export interface Geometry {
  /** The shares of each voxel that are in the mask, CSF and white matter. */
  inside: Volume<Float32Array>
  csf: Volume<Float32Array>
  white: Volume<Float32Array>
  /** 0 for CSF and outside, 1 for grey matter, 2 for white matter. */
  tissue: Volume<Float32Array>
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
  fit: EmFit,
  { mask, surface: { inside, depthMm } }: PreparedBrain,
): Geometry {
  const [csf, white] = [CSF, WHITE].map((k) => {
    const coarse = compute.allocate(Float32Array, voxelCount(inside))
    compute.scratch(() => coarse.set(resize(compute, fit.posterior(k), inside, BOX_REACH).voxels))
    return withVoxels(inside, coarse)
  })
  const tissue = compute.allocate(Float32Array, voxelCount(inside))
  let [surfaceCsf, surface] = [0, 1e-9]
  for (let at = 0; at < tissue.length; at++) {
    tissue[at] = inside.voxels[at] - csf.voxels[at] + white.voxels[at]
    if (depthMm.voxels[at] < SURFACE_LAYER_MM[0] || depthMm.voxels[at] > SURFACE_LAYER_MM[1]) continue
    surfaceCsf += csf.voxels[at]
    surface += inside.voxels[at]
  }
  const followsSkull = ramp(surfaceCsf / surface, 0.18, 0.27)
  const skullNearby = smooth(compute, inside, NEARBY_MM).voxels
  for (let at = 0; at < tissue.length; at++) skullNearby[at] = (1 - skullNearby[at]) * followsSkull
  const csfNearby = smooth(compute, csf, NEARBY_MM)
  const ventricles = findVentricles(compute, csfNearby, white, depthMm)
  const ventricleNearby = distanceMm(compute, ventricles).voxels
  for (let at = 0; at < tissue.length; at++)
    ventricleNearby[at] = Math.max(0, 1 - ventricleNearby[at] / VENTRICLE_REACH_MM)
  const thickestMm = Math.max(...spacingMm(mask))
  return {
    inside,
    csf,
    white,
    tissue: withVoxels(inside, tissue),
    ventricles,
    ventricleNearby,
    sliceThickness: new Float32Array(tissue.length).fill(ramp(thickestMm, 1, 3)),
    csfNearby: csfNearby.voxels,
    skullNearby,
  }
}
