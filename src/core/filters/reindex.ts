import { bytesOf, type Compute } from '../compute/compute.ts'
import { copyBox } from '../kernels/reindex.wasm.ts'
import { transformPoint, type Affine } from '../volume/affine.ts'
import { indexMap } from '../volume/resample.ts'
import { AXES, distance, dot, perAxis, type Vec3 } from '../volume/vector.ts'
import { strides, voxelCount, withVoxels, type Grid, type Volume, type Voxels } from '../volume/volume.ts'

/** In voxels, at the far corner. File formats round their geometry. */
const TOLERANCE = 0.1

/**
 * The same voxels on a grid that crops, pads, flips or turns theirs. They are written to `target`, in the solver's memory,
 * which is left as it is where the source does not reach.
 */
export function reindex<Values extends Voxels>(
  compute: Compute,
  source: Volume<Values>,
  grid: Grid,
  target: Values = compute.allocateLike(source.voxels, voxelCount(grid)),
): Volume<Values> {
  const toSource = wholeSteps(indexMap(grid, source), grid.dimensions)
  // Per axis of the grid, the indices that lie in the source.
  const spans = toSource.axes.map((step, axis) => {
    const along = AXES.find((other) => step[other] !== 0)!
    const [start, length] = [toSource.origin[along], source.dimensions[along]]
    const first = step[along] > 0 ? -start : start + 1 - length
    return { first: Math.max(0, first), end: Math.min(grid.dimensions[axis], first + length) }
  })
  const corner = perAxis((axis) => spans[axis].first)
  const [length, rows, slices] = spans.map(({ first, end }) => end - first)
  const [alongRow, sourceRow, sourceSlice] = toSource.axes.map((step) => dot(step, strides(source)))
  const [, targetRow, targetSlice] = strides(grid)
  if (Math.min(length, rows, slices) > 0) {
    compute.scratch(() =>
      compute.run(copyBox, slices, {
        source: bytesOf(compute.shared(source.voxels)),
        sourceStart: dot(transformPoint(toSource, corner), strides(source)),
        alongRow,
        sourceRow,
        sourceSlice,
        target: bytesOf(target),
        targetStart: dot(corner, strides(grid)),
        targetRow,
        targetSlice,
        length,
        rows,
        width: target.BYTES_PER_ELEMENT,
      }),
    )
  }
  return withVoxels(grid, target)
}

/** `reindex` for an image, whose voxels become floats. */
export function reindexAsFloats(compute: Compute, source: Volume, grid: Grid): Volume<Float32Array> {
  const floats = compute.reserve(Float32Array, voxelCount(grid))
  compute.scratch(() => compute.write(floats, reindex(compute, source, grid).voxels))
  return withVoxels(grid, floats)
}

function wholeSteps(exact: Affine, farCorner: Vec3): Affine {
  const rounded = (vector: Vec3): Vec3 => perAxis((axis) => Math.round(vector[axis]))
  const [a, b, c] = exact.axes.map(rounded)
  const whole: Affine = { axes: [a, b, c], origin: rounded(exact.origin) }
  const drift = distance(transformPoint(whole, farCorner), transformPoint(exact, farCorner))
  if (drift > TOLERANCE || whole.axes.some((step) => dot(step, step) !== 1))
    throw new Error('the grids do not share their voxel centres')
  return whole
}
