import type { Compute } from '../compute/compute.ts'
import { fillHoles } from '../filters/components.ts'
import { distanceMm } from '../filters/distance.ts'
import { resize } from '../filters/resize.ts'
import { maskAbove } from '../volume/labels.ts'
import { regrid } from '../volume/resample.ts'
import { perAxis } from '../volume/vector.ts'
import { spacingMm, type Grid, type Mask, type Volume } from '../volume/volume.ts'

/** A mask's outer surface, the first primary structure, on the coarse grid that all geometry is measured on. */
export interface Surface {
  /** The share of each voxel that is in the mask. */
  inside: Volume<Float32Array>
  /** The distance to the surface; 0 outside. Where the mask meets the edge of the scan there is no surface. */
  depthMm: Volume<Float32Array>
}

const COARSE_MM = 2
/** A triangle this wide averages much as a box of one coarse voxel does. */
export const BOX_REACH = 0.75

/** A grid of the same extent with no step finer than `stepMm`. */
export function coarsen(grid: Grid, stepMm: number): Grid {
  return regrid(
    grid,
    perAxis((axis) => Math.max(stepMm, spacingMm(grid)[axis])),
  )
}

/** `mask` holds 0 and 1. */
export function findSurface(compute: Compute, mask: Mask): Surface {
  const inside = resize(compute, mask, coarsen(mask, COARSE_MM), BOX_REACH)
  return { inside, depthMm: distanceMm(compute, fillHoles(maskAbove(inside, 0.5)), { to: 'outside' }) }
}
