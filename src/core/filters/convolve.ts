import type { Compute } from '../compute/compute.ts'
import { convolveRows } from '../kernels/convolve.wasm.ts'
import { AXES, type Axis } from '../volume/vector.ts'
import { withVoxels, type Volume } from '../volume/volume.ts'

const ROWS_PER_BLOCK = 128

/** The sum of weights times voxels, or the lowest of weights plus voxels. */
type Combination = 'sum' | 'lowest'

/** Correlates with an odd number of `weights` along one axis, repeating the edge voxels. `target` is another array. */
export function convolveAxis(
  compute: Compute,
  source: Volume<Float32Array>,
  axis: Axis,
  weights: readonly number[],
  target: Float32Array,
  combination: Combination = 'sum',
): void {
  const [nx, ny, nz] = source.dimensions
  compute.scratch(() =>
    compute.run(convolveRows, Math.ceil((ny * nz) / ROWS_PER_BLOCK), {
      source: source.voxels,
      target,
      weights: compute.copy(Float32Array, weights),
      radius: (weights.length - 1) / 2,
      lowest: Number(combination === 'lowest'),
      axis,
      nx,
      ny,
      nz,
      rowsPerBlock: ROWS_PER_BLOCK,
    }),
  )
}

/** `convolveAxis` along each axis that has more than one voxel and weight. `target` may be the volume's own voxels. */
export function convolve(
  compute: Compute,
  volume: Volume,
  weights: readonly (readonly number[])[],
  target: Float32Array,
  combination: Combination = 'sum',
): void {
  const axes = AXES.filter((axis) => weights[axis].length > 1 && volume.dimensions[axis] > 1)
  compute.scratch(() => {
    // The passes alternate between two arrays, and end in the target.
    const spare = compute.reserve(Float32Array, target.length)
    let [other, next] = axes.length % 2 === 0 ? [target, spare] : [spare, target]
    const { voxels } = volume
    let source = compute.holds(Float32Array, voxels) && voxels !== next ? voxels : compute.write(other, voxels)
    for (const axis of axes) {
      convolveAxis(compute, withVoxels(volume, source), axis, weights[axis], next, combination)
      ;[source, next, other] = [next, other, next]
    }
    if (source !== target) compute.write(target, source)
  })
}
