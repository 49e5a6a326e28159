import type { Compute } from '../compute/compute.ts'
import { listBelow } from '../kernels/relation.wasm.ts'
import { withVoxels, type Mask, type Volume } from '../volume/volume.ts'
import { overPoints } from './kernel-calls.ts'

const VOXELS_PER_BLOCK = 16384

/** Runs a kernel on a list of `count` voxels. */
export const overVoxels: typeof overPoints = (compute, kernel, count, args) =>
  overPoints(compute, kernel, count, args, VOXELS_PER_BLOCK)

/** The offsets of the voxels above 0 and below `limit`, or of about one in `every`. All are in the memory of `compute`. */
export function voxelsBelow(compute: Compute, volume: Volume<Float32Array>, limit: number, every = 1): Int32Array {
  const [nx, ny, nz] = volume.dimensions
  const sliceLength = nx * ny
  const [found, counts] = [compute.reserve(Int32Array, sliceLength * nz), compute.reserve(Int32Array, nz)]
  compute.run(listBelow, nz, { values: volume.voxels, sliceLength, limit, every, found, counts })
  let length = 0
  for (const [k, count] of counts.entries()) {
    found.copyWithin(length, k * sliceLength, k * sliceLength + count)
    length += count
  }
  return found.subarray(0, length)
}

export function voxelsOf(compute: Compute, mask: Mask): Int32Array {
  return voxelsBelow(compute, withVoxels(mask, compute.copy(Float32Array, mask.voxels)), Infinity)
}
