// Lists of points or vectors, as x, y, z triples.
import type { Affine } from '../volume/affine.ts'
import { perAxis, type Vec3 } from '../volume/vector.ts'
import type { Grid } from '../volume/volume.ts'

export const pointAt = (points: ArrayLike<number>, vertex: number): Vec3 => [
  points[3 * vertex],
  points[3 * vertex + 1],
  points[3 * vertex + 2],
]

export function transformPoints({ axes: [a, b, c], origin }: Affine, points: Float32Array): Float32Array {
  const result = new Float32Array(points.length)
  for (let p = 0; p < points.length; p += 3) {
    for (let i = 0; i < 3; i++)
      result[p + i] = origin[i] + a[i] * points[p] + b[i] * points[p + 1] + c[i] * points[p + 2]
  }
  return result
}

/** Directions as an affine turns them, with unit length again. */
export function transformDirections(affine: Affine, directions: Float32Array): Float32Array {
  const turned = transformPoints({ axes: affine.axes, origin: [0, 0, 0] }, directions)
  for (let p = 0; p < turned.length; p += 3) {
    const length = Math.sqrt(turned[p] ** 2 + turned[p + 1] ** 2 + turned[p + 2] ** 2) || 1
    for (let i = p; i < p + 3; i++) turned[i] /= length
  }
  return turned
}

/** The rows of `values`, each `width` long, that belong to the given vertices. */
export function pickRows(values: Float32Array, vertices: ArrayLike<number>, width = 3): Float32Array {
  const rows = new Float32Array(vertices.length * width)
  for (let n = 0; n < vertices.length; n++) {
    for (let i = 0; i < width; i++) rows[n * width + i] = values[vertices[n] * width + i]
  }
  return rows
}

/** The smallest and largest coordinates of some points, widened by a margin. */
export function boundsOf(points: Float32Array, margin = 0): { low: Vec3; high: Vec3 } {
  const [low, high] = [new Float64Array(3).fill(Infinity), new Float64Array(3).fill(-Infinity)]
  for (let p = 0; p < points.length; p += 3) {
    for (let i = 0; i < 3; i++) {
      if (points[p + i] < low[i]) low[i] = points[p + i]
      if (points[p + i] > high[i]) high[i] = points[p + i]
    }
  }
  return { low: perAxis((axis) => low[axis] - margin), high: perAxis((axis) => high[axis] + margin) }
}

export function centresLps({ dimensions: [nx, ny], voxelToLps }: Grid, offsets: ArrayLike<number>): Float32Array {
  const indices = new Float32Array(3 * offsets.length)
  for (let n = 0; n < offsets.length; n++) {
    const row = (offsets[n] / nx) | 0
    indices[3 * n] = offsets[n] - row * nx
    indices[3 * n + 1] = row % ny
    indices[3 * n + 2] = (row / ny) | 0
  }
  return transformPoints(voxelToLps, indices)
}
