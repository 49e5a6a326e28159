import type { Compute } from '../compute/compute.ts'
import { distanceMm } from '../filters/distance.ts'
import { findNearestVertices } from '../kernels/relation.wasm.ts'
import { invert, scaling } from '../volume/affine.ts'
import { perAxis } from '../volume/vector.ts'
import { cornersLps, voxelCount, type Grid } from '../volume/volume.ts'
import { packAffines } from './kernel-calls.ts'
import { boundsOf } from './points.ts'
import { neighboursIn, type Surface } from './surface.ts'
import { overVoxels } from './voxel-list.ts'

const CELL_MM = 2

/**
 * For the voxels at `offsets`, the nearest vertex: a distance transform on coarse cells gives a near one, from which it is
 * a step or two along the edges. Both lists are in the memory of `compute`.
 */
export function nearestVertices(
  compute: Compute,
  { points, triangles }: Surface,
  grid: Grid,
  offsets: Int32Array,
): Int32Array {
  const nearestOfVoxel = compute.reserve(Int32Array, offsets.length)
  const { low, high } = boundsOf(Float32Array.from(cornersLps(grid).flat()), 2 * CELL_MM)
  const dimensions = perAxis((axis) => Math.ceil((high[axis] - low[axis]) / CELL_MM) + 1)
  const cells = { dimensions, voxelToLps: scaling([CELL_MM, CELL_MM, CELL_MM], low) }
  const [cellsAcross, cellsDown, layers] = dimensions
  compute.scratch(() => {
    const seeds = compute.allocate(Uint8Array, voxelCount(cells))
    const [vertexIn, nearest] = [0, 1].map(() => compute.reserve(Int32Array, seeds.length))
    for (let p = 0; p < points.length; p += 3) {
      const i = Math.round((points[p] - low[0]) / CELL_MM)
      const j = Math.round((points[p + 1] - low[1]) / CELL_MM)
      const k = Math.round((points[p + 2] - low[2]) / CELL_MM)
      if (i < 0 || j < 0 || k < 0 || i >= cellsAcross || j >= cellsDown || k >= layers) continue
      const cell = i + cellsAcross * (j + cellsDown * k)
      seeds[cell] = 1
      vertexIn[cell] = p / 3
    }
    distanceMm(compute, { ...cells, voxels: seeds }, { nearest })
    const [toLps, toCells] = [grid.voxelToLps, invert(cells.voxelToLps)].map((affine) => packAffines(compute, [affine]))
    const voxels = { offsets, nx: grid.dimensions[0], ny: grid.dimensions[1], toLps, nearestOfVoxel }
    const surface = { points: compute.shared(points), ...neighboursIn(compute, triangles) }
    const coarse = { toCells, cellsAcross, cellsDown, nearestCells: nearest, vertexIn }
    overVoxels(compute, findNearestVertices, offsets.length, { ...voxels, ...coarse, ...surface })
  })
  return nearestOfVoxel
}
