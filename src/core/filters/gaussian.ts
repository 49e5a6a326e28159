import type { Compute } from '../compute/compute.ts'
import { sum } from '../numbers.ts'
import { AXES, type Vec3 } from '../volume/vector.ts'
import { spacingMm, voxelCount, withVoxels, type Volume } from '../volume/volume.ts'
import { convolve } from './convolve.ts'

const CUT_OFF_SIGMAS = 3

/** A sampled Gaussian whose sum is 1. */
export function gaussianWeights(sigmaVoxels: number): number[] {
  const radius = Math.round(CUT_OFF_SIGMAS * sigmaVoxels)
  if (radius === 0) return [1]
  const weights = Array.from({ length: 2 * radius + 1 }, (_, tap) =>
    Math.exp(-0.5 * ((tap - radius) / sigmaVoxels) ** 2),
  )
  const total = sum(weights)
  return weights.map((weight) => weight / total)
}

/** Gaussian smoothing, with one width or one per voxel axis. `target` may be the volume's own voxels. */
export function smooth(
  compute: Compute,
  volume: Volume,
  sigmaMm: number | Vec3,
  target: Float32Array = compute.reserve(Float32Array, voxelCount(volume)),
): Volume<Float32Array> {
  const spacing = spacingMm(volume)
  const weights = AXES.map((axis) =>
    gaussianWeights((typeof sigmaMm === 'number' ? sigmaMm : sigmaMm[axis]) / spacing[axis]),
  )
  convolve(compute, volume, weights, target)
  return withVoxels(volume, target)
}
