import type { Compute } from '../../compute/compute.ts'
import { smooth } from '../../filters/gaussian.ts'
import { resize } from '../../filters/resize.ts'
import { withVoxels, type Volume } from '../../volume/volume.ts'
import { coarsen } from '../surface.ts'

const SIGMA_MM = 20

/** The mean of the `chosen` voxels around each voxel, which follows the bias field. None counts for more than `most`. */
export function localMean(
  compute: Compute,
  image: Volume<Float32Array>,
  chosen: Uint8Array,
  most: number,
): Float32Array {
  const coarse = coarsen(image, SIGMA_MM / 3)
  const means = compute.scratch(() => {
    const kept = compute.allocate(Float32Array, chosen.length)
    for (let at = 0; at < kept.length; at++) if (chosen[at]) kept[at] = Math.min(image.voxels[at], most)
    const [sums, counts] = [kept, chosen].map(
      (voxels) => smooth(compute, resize(compute, withVoxels(image, voxels), coarse), SIGMA_MM).voxels,
    )
    return sums.map((sum, at) => sum / counts[at] || most)
  })
  return resize(compute, withVoxels(coarse, means), image).voxels
}
