import type { Compute } from '../../compute/compute.ts'
import { rulerBetween, sampleProfiles } from '../../shape/profiles.ts'
import type { OrientedPoints } from '../../shape/surface.ts'
import type { Volume } from '../../volume/volume.ts'

/** From inside the bone, since a smooth surface only nearly follows the labels, to beyond the thickest cartilage. */
const RAY = rulerBetween(-2, 9, 0.2)
/** A layer that starts further out than this belongs to another part of the bone, such as across the notch. */
const LATEST_START_MM = 2.5

/**
 * The thickness of a mask of 0 and 1 over each point, along its normal: the integral of the linearly interpolated
 * mask through the first layer met, which has no bias from the voxels' size. NaN for a point beyond the mask's grid.
 */
export function thicknessAlongNormals(compute: Compute, mask: Volume, placed: OrientedPoints): Float32Array {
  const { firstMm, stepMm, length } = RAY
  const { profiles } = sampleProfiles(compute, mask, placed, RAY)
  const atSurface = Math.round(-firstMm / stepMm)
  return Float32Array.from({ length: profiles.length / length }, (_, v) => {
    if (Number.isNaN(profiles[v * length + atSurface])) return NaN
    let sum = 0
    for (let s = 0; s < length; s++) {
      const share = profiles[v * length + s]
      if (share > 0) sum += share
      else if (sum > 1 || firstMm + s * stepMm > LATEST_START_MM) break
    }
    return sum * stepMm
  })
}

/** Less than this is the blur at the rim of a layer, or bare bone. */
export const THINNEST_MM = 0.3
