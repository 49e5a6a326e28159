import type { Compute } from '../compute/compute.ts'
import { distanceMm } from '../filters/distance.ts'
import { lookUpVertices } from '../kernels/relation.wasm.ts'
import { compose, IDENTITY, scaling } from '../volume/affine.ts'
import { perAxis } from '../volume/vector.ts'
import { cornersLps, voxelCount, type Grid } from '../volume/volume.ts'
import { overPoints, packAffines } from './over-points.ts'
import { boundsOf } from './points.ts'
import { VOXELS_PER_BLOCK } from './voxel-list.ts'

/**
 * For the voxels at `offsets`, the nearest of `points`, through one distance transform on cells of a millimetre.
 * Both lists are in the memory of `compute`.
 */
export function nearestVertices(compute: Compute, points: Float32Array, grid: Grid, offsets: Int32Array): Int32Array {
  const vertices = compute.reserve(Int32Array, offsets.length)
  const { low, high } = boundsOf(Float32Array.from(cornersLps(grid).flat()), 4)
  const dimensions = perAxis((axis) => Math.ceil(high[axis] - low[axis]))
  const [cellsAcross, cellsDown, layers] = dimensions
  compute.scratch(() => {
    const count = voxelCount({ dimensions })
    const seeds = compute.allocate(Uint8Array, count)
    const [vertexIn, nearest] = [compute.reserve(Int32Array, count), compute.reserve(Int32Array, count)]
    for (let p = 0; p < points.length; p += 3) {
      const i = Math.floor(points[p] - low[0])
      const j = Math.floor(points[p + 1] - low[1])
      const k = Math.floor(points[p + 2] - low[2])
      if (i < 0 || j < 0 || k < 0 || i >= cellsAcross || j >= cellsDown || k >= layers) continue
      const cell = i + cellsAcross * (j + cellsDown * k)
      seeds[cell] = 1
      vertexIn[cell] = p / 3
    }
    distanceMm(compute, { dimensions, voxelToLps: IDENTITY, voxels: seeds }, { nearest })
    const toCells = packAffines(compute, [compose(scaling([1, 1, 1], [-low[0], -low[1], -low[2]]), grid.voxelToLps)])
    const [nx, ny] = grid.dimensions
    const cells = { toCells, cellsAcross, cellsDown, nearestCells: nearest, vertexIn }
    overPoints(compute, lookUpVertices, offsets.length, { offsets, nx, ny, ...cells, vertices }, VOXELS_PER_BLOCK)
  })
  return vertices
}
