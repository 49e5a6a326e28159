import type { Compute } from '../compute/compute.ts'
import { fromMask, toMask } from '../kernels/threshold.wasm.ts'
import { spacingMm, withVoxels, type Mask } from '../volume/volume.ts'
import { convolve } from './convolve.ts'

/** Keeps a voxel at exactly the radius from falling either way by rounding. */
const TOLERANCE_MM = 1e-4

/** Adds every voxel whose centre is within `radiusMm` of one in the mask. */
export function dilate(compute: Compute, mask: Mask, radiusMm: number): Mask {
  return spread(compute, mask, 1, radiusMm + TOLERANCE_MM)
}

/** Removes every voxel within `radiusMm` of one outside the mask. The edge of the grid does not erode. */
export function erode(compute: Compute, mask: Mask, radiusMm: number): Mask {
  return spread(compute, mask, 0, radiusMm + TOLERANCE_MM)
}

/** The squared distance to a voxel of that `value` is a lowest sum over the axes, and is only needed up to the radius. */
function spread(compute: Compute, mask: Mask, value: 0 | 1, radiusMm: number): Mask {
  const [nx, ny, nz] = mask.dimensions
  const squares = spacingMm(mask).map((stepMm, axis) => {
    const reach = Math.min(mask.dimensions[axis], Math.floor(radiusMm / stepMm))
    return Array.from({ length: 2 * reach + 1 }, (_, tap) => ((tap - reach) * stepMm) ** 2)
  })
  return compute.scratch(() => {
    const values = compute.reserve(Float32Array, mask.voxels.length)
    const slices = { values, mask: compute.copy(Uint8Array, mask.voxels), sliceLength: nx * ny }
    compute.run(fromMask, nz, { ...slices, inside: value ? 0 : Infinity, outside: value ? Infinity : 0 })
    convolve(compute, withVoxels(mask, values), squares, values, 'lowest')
    compute.run(toMask, nz, { ...slices, threshold: radiusMm ** 2, above: 1 - value })
    return withVoxels(mask, slices.mask.slice())
  })
}
