import type { Compute } from '../compute/compute.ts'
import { distanceMm } from '../filters/distance.ts'
import { resize } from '../filters/resize.ts'
import type { TableAxis } from '../geometric-prior/class-table.ts'
import { resampleNearest } from '../volume/resample.ts'
import type { Grid, Mask } from '../volume/volume.ts'
import type { Geometry } from './geometry.ts'
import { findSurface } from './surface.ts'

/** Fluid and air, grey matter, white matter, skin and scalp. */
export const HEAD_CLASS_COUNT = 4

/** Kapur's primitives, the distances to the skin and to the ventricles, and then the share of the voxel in the brain mask. */
export const HEAD_AXES: TableAxis[] = [
  { min: 0, max: 80, bins: 41, sigma: 2 },
  { min: 0, max: 100, bins: 26, sigma: 4 },
  { min: 0, max: 1, bins: 3, sigma: 0.1 },
]

/** The primitives of `HEAD_AXES` on a coarse grid over the head. Both masks lie on one grid. */
export function headPrimitives(
  compute: Compute,
  head: Mask,
  brain: Mask,
  geometry: Geometry,
): { grid: Grid; features: Float32Array[] } {
  const { depthMm } = findSurface(compute, head)
  const ventricleMm = distanceMm(compute, resampleNearest(geometry.ventricles, depthMm))
  return { grid: depthMm, features: [depthMm.voxels, ventricleMm.voxels, resize(compute, brain, depthMm).voxels] }
}
