import type { Compute } from '../compute/compute.ts'
import { convolveRows } from '../kernels/convolve.wasm.ts'
import { sum } from '../numbers.ts'
import { AXES, type Axis, type Vec3 } from '../volume/vector.ts'
import { spacingMm, voxelCount, withVoxels, type Volume } from '../volume/volume.ts'

const ROWS_PER_BLOCK = 128
const CUT_OFF_SIGMAS = 3

/** Correlates with an odd number of `weights` along one axis, repeating the edge voxels. `target` is another array. */
export function convolveAxis(
  compute: Compute,
  source: Volume<Float32Array>,
  axis: Axis,
  weights: readonly number[],
  target: Float32Array,
): void {
  const [nx, ny, nz] = source.dimensions
  compute.scratch(() =>
    compute.run(convolveRows, Math.ceil((ny * nz) / ROWS_PER_BLOCK), {
      source: source.voxels,
      target,
      weights: compute.copy(Float32Array, weights),
      radius: (weights.length - 1) / 2,
      axis,
      nx,
      ny,
      nz,
      rowsPerBlock: ROWS_PER_BLOCK,
    }),
  )
}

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
  const passes = AXES.map((axis) => ({
    axis,
    weights: gaussianWeights((typeof sigmaMm === 'number' ? sigmaMm : sigmaMm[axis]) / spacing[axis]),
  })).filter(({ axis, weights }) => weights.length > 1 && volume.dimensions[axis] > 1)
  compute.scratch(() => {
    // The passes alternate between two arrays, and end in the target.
    const arrays = [target, compute.reserve(Float32Array, target.length)]
    const spare = arrays[passes.length % 2]
    let source =
      compute.holds(Float32Array, volume.voxels) && volume.voxels !== arrays[(passes.length + 1) % 2]
        ? volume.voxels
        : compute.write(spare, volume.voxels)
    for (const [index, { axis, weights }] of passes.entries()) {
      const result = arrays[(passes.length - 1 - index) % 2]
      convolveAxis(compute, withVoxels(volume, source), axis, weights, result)
      source = result
    }
    if (source !== target) compute.write(target, source)
  })
  return withVoxels(volume, target)
}
