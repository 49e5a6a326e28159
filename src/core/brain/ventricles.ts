import type { Compute } from '../compute/compute.ts'
import { largeComponents } from '../filters/components.ts'
import { smooth } from '../filters/gaussian.ts'
import { resize } from '../filters/resize.ts'
import { withVoxels, type Mask, type Volume } from '../volume/volume.ts'
import { coarsen } from './surface.ts'

const LEAST_DEPTH_MM = 20
/** The ventricles are walled by white matter, which cisterns and fissures are not. */
const WALL_SIGMA_MM = 10
const LEAST_WALL_SHARE = 0.3
/** Relative to the largest part. */
const LEAST_PART = 0.15

/** The second primary structure: the large pools of CSF that lie deep in white matter. All volumes share a grid. */
export function findVentricles(
  compute: Compute,
  csf: Volume<Float32Array>,
  white: Volume<Float32Array>,
  depthMm: Volume<Float32Array>,
): Mask {
  const voxels = new Uint8Array(csf.voxels.length)
  compute.scratch(() => {
    const wall = resize(
      compute,
      smooth(compute, resize(compute, white, coarsen(white, WALL_SIGMA_MM / 2)), WALL_SIGMA_MM),
      white,
    ).voxels
    markWalledPools(voxels, csf.voxels, depthMm.voxels, wall)
  })
  return largeComponents(withVoxels(csf, voxels), LEAST_PART)
}

function markWalledPools(marks: Uint8Array, csf: Float32Array, depthMm: Float32Array, wall: Float32Array): void {
  for (let at = 0; at < marks.length; at++)
    marks[at] = Number(depthMm[at] > LEAST_DEPTH_MM) & Number(csf[at] > 0.5) & Number(wall[at] > LEAST_WALL_SHARE)
}
