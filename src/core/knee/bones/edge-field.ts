import type { Compute } from '../../compute/compute.ts'
import { smooth } from '../../filters/gaussian.ts'
import { resize } from '../../filters/resize.ts'
import { averageEdges, squareGradients } from '../../kernels/edges.wasm.ts'
import { regrid } from '../../volume/resample.ts'
import { quantile, sortedSample } from '../../volume/statistics.ts'
import { perAxis } from '../../volume/vector.ts'
import { spacingMm, voxelCount, withVoxels, type Grid, type Volume } from '../../volume/volume.ts'

const CELL_MM = 3.6
const SAMPLES_PER_CELL = 3

/** The mean of u u' in each cell, for u = g / sqrt(|g|² + e²): which way edges face, whatever their sign or contrast. */
export interface EdgeField extends Grid {
  /** Planes of xx, yy, zz, xy, yz and zx, along the grid's axes. */
  tensor: Float32Array
}

/** `image` is upright. The field is in the memory of `compute`. */
export function edgeField(compute: Compute, image: Volume): EdgeField {
  const cells = regrid(image, [CELL_MM, CELL_MM, CELL_MM])
  const cellCount = voxelCount(cells)
  const tensor = compute.reserve(Float32Array, 6 * cellCount)
  compute.scratch(() => {
    const samplesMm = perAxis((axis) => spacingMm(cells)[axis] / SAMPLES_PER_CELL)
    const {
      dimensions: [nx, ny, nz],
      voxels,
    } = resize(compute, image, regrid(image, samplesMm))
    const squares = compute.reserve(Float32Array, voxels.length)
    compute.run(squareGradients, nz, { voxels, nx, ny, nz, squares })
    // Air may fill most of the scan or none of it, so e is set by the strong edges alone.
    const softness = quantile(sortedSample(squares, undefined, 10_000), 0.93) / 3 + 1e-6
    const side = SAMPLES_PER_CELL
    compute.run(averageEdges, nz / side, { voxels, nx, ny, nz, side, softness, tensor, cellCount })
  })
  for (let start = 0; start < tensor.length; start += cellCount) {
    const part = tensor.subarray(start, start + cellCount)
    smooth(compute, withVoxels(cells, part), 1.7, part)
  }
  return { ...cells, tensor }
}
