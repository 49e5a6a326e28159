import type { Compute } from '../compute/compute.ts'
import { distanceMm } from '../filters/distance.ts'
import { scaling } from '../volume/affine.ts'
import { perAxis } from '../volume/vector.ts'
import { voxelCount } from '../volume/volume.ts'
import { boundsOf } from './points.ts'

const CELL_MM = 1

/** For each of `queries`, the nearest of `points` to within a millimetre, through one distance transform. */
export function nearestVertices(compute: Compute, points: Float32Array, queries: Float32Array): Int32Array {
  const result = new Int32Array(queries.length / 3)
  if (result.length === 0) return result
  const { low, high } = boundsOf(queries, 4)
  const dimensions = perAxis((axis) => Math.ceil((high[axis] - low[axis]) / CELL_MM))
  const cellOf = (xyz: Float32Array, at: number): number => {
    let cell = 0
    for (let axis = 2; axis >= 0; axis--) {
      const index = Math.floor((xyz[at + axis] - low[axis]) / CELL_MM)
      if (index < 0 || index >= dimensions[axis]) return -1
      cell = cell * dimensions[axis] + index
    }
    return cell
  }
  compute.scratch(() => {
    const count = voxelCount({ dimensions })
    const seeds = compute.allocate(Uint8Array, count)
    const [vertexIn, nearest] = [compute.allocate(Int32Array, count), compute.allocate(Int32Array, count)]
    for (let at = 0; at < points.length; at += 3) {
      const cell = cellOf(points, at)
      if (cell < 0) continue
      seeds[cell] = 1
      vertexIn[cell] = at / 3
    }
    distanceMm(compute, { dimensions, voxelToLps: scaling([CELL_MM, CELL_MM, CELL_MM]), voxels: seeds }, { nearest })
    for (let n = 0; n < result.length; n++) result[n] = vertexIn[Math.max(0, nearest[cellOf(queries, 3 * n)])]
  })
  return result
}
