import type { Compute } from '../compute/compute.ts'
import { distanceAcrossRows, distanceAlongRows, takeRoots } from '../kernels/distance.wasm.ts'
import { spacingMm, voxelCount, withVoxels, type Mask, type Volume } from '../volume/volume.ts'

export interface DistanceOptions {
  /** Whether to measure to the nearest voxel inside the mask (the default) or outside it. */
  to?: 'inside' | 'outside'
  /** Receives the offset of each voxel's nearest one, or -1 if there is none. From `compute.allocate`. */
  nearest?: Int32Array
}

/** The exact distance in mm between voxel centres, on a grid with perpendicular axes. Infinity if there is no target. */
export function distanceMm(compute: Compute, mask: Mask, options: DistanceOptions = {}): Volume<Float32Array> {
  const [nx, ny, nz] = mask.dimensions
  const [dx, dy, dz] = spacingMm(mask)
  const squared = compute.reserve(Float32Array, voxelCount(mask))
  compute.scratch(() => {
    const result = {
      squared,
      nearest: options.nearest ?? compute.allocate(Int32Array, 0),
      keepNearest: Number(options.nearest !== undefined),
    }
    const towardsSet = Number(options.to !== 'outside')
    const voxels = compute.share(Uint8Array, mask.voxels)
    compute.run(distanceAlongRows, nz, { ...result, mask: voxels, towardsSet, nx, ny, stepMm: dx })
    const lines = { ...result, work: compute.allocate(Float32Array, 4 * ny * nz), lineCount: nx }
    compute.run(distanceAcrossRows, nz, { ...lines, blockStride: nx * ny, length: ny, stride: nx, stepMm: dy })
    if (nz > 1)
      compute.run(distanceAcrossRows, ny, { ...lines, blockStride: nx, length: nz, stride: nx * ny, stepMm: dz })
    compute.run(takeRoots, nz, { values: squared, sliceLength: nx * ny })
  })
  return withVoxels(mask, squared)
}

/** To the nearest voxel on the other side: negative inside, and there no further than `deepestMm`. */
export function signedDistanceMm(compute: Compute, mask: Mask, deepestMm: number): Volume<Float32Array> {
  const result = distanceMm(compute, mask)
  compute.scratch(() => {
    const { voxels } = result
    const inwards = distanceMm(compute, mask, { to: 'outside' }).voxels
    for (let offset = 0; offset < voxels.length; offset++) voxels[offset] -= Math.min(inwards[offset], deepestMm)
  })
  return result
}
