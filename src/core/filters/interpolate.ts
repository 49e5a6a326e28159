import type { Compute } from '../compute/compute.ts'
import { indexMap, rowCount } from '../volume/resample.ts'
import { sameGrid, voxelCount, withVoxels, type Grid, type Mask, type Volume } from '../volume/volume.ts'
import { interpolation } from './interpolate.tasks.ts'

/** `resampleLinear` on all threads, into the solver's memory. */
export function interpolate(compute: Compute, volume: Volume, grid: Grid, outside = 0): Volume<Float32Array> {
  if (sameGrid(volume, grid)) return withVoxels(grid, compute.copy(Float32Array, volume.voxels))
  const target = withVoxels(grid, compute.reserve(Float32Array, voxelCount(grid)))
  compute.scratch(() => fill(compute, withVoxels(volume, compute.share(Float32Array, volume.voxels)), target, outside))
  return target
}

/** 1 where the interpolated `shares`, which run from 0 to 1, are at least a half. */
export function interpolateMask(compute: Compute, shares: Volume<Float32Array>, grid: Grid): Mask {
  const target = withVoxels(grid, compute.reserve(Uint8Array, voxelCount(grid)))
  compute.scratch(() => {
    // Storing a byte rounds down.
    const raised = compute.copy(Float32Array, shares.voxels)
    for (let at = 0; at < raised.length; at++) raised[at] += 0.5
    fill(compute, withVoxels(shares, raised), target, 0)
  })
  return target
}

function fill(compute: Compute, source: Volume<Float32Array>, target: Volume, outside: number): void {
  compute.loop(interpolation, rowCount(target), { source, target, toSource: indexMap(target, source), outside })
}
