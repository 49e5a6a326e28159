import type { Compute } from '../compute/compute.ts'
import { diffuseRows } from '../kernels/surface.wasm.ts'
import { areaNormals, followingCorner, listCorners, meshVolumeMl } from '../mesh/mesh.ts'
import { overPoints } from './kernel-calls.ts'

const VALUES_PER_BLOCK = 32768

/** Points with unit normals that point out of the bone, as x, y, z triples. */
export interface OrientedPoints {
  points: Float32Array
  normals: Float32Array
}

export function sharePoints(compute: Compute, { points, normals }: OrientedPoints): OrientedPoints {
  return { points: compute.shared(points), normals: compute.shared(normals) }
}

/** A closed surface. */
export interface Surface extends OrientedPoints {
  triangles: Uint32Array
  /** The part of the surface that each vertex stands for, in mm². */
  areas: Float32Array
  /** 1 if its triangles run anticlockwise seen from outside. A left knee is a mirrored right one, and has -1. */
  winding: number
}

export function orientedSurface(
  points: Float32Array,
  triangles: Uint32Array,
  winding = Math.sign(meshVolumeMl({ positions: points, triangles })),
): Surface {
  const normals = areaNormals({ positions: points, triangles })
  const areas = new Float32Array(points.length / 3)
  for (let v = 0; v < areas.length; v++) {
    const length = Math.sqrt(normals[3 * v] ** 2 + normals[3 * v + 1] ** 2 + normals[3 * v + 2] ** 2)
    areas[v] = length / 6
    for (let i = 3 * v; i < 3 * v + 3; i++) normals[i] *= winding / (length || 1)
  }
  return { points, normals, triangles, areas, winding }
}

/** The neighbours of vertex v are `vertices[starts[v]]` up to `vertices[starts[v + 1]]`. */
export interface Neighbours {
  starts: Int32Array
  vertices: Int32Array
}

const knownNeighbours = new WeakMap<Uint32Array, Neighbours>()

function neighboursOf(triangles: Uint32Array): Neighbours {
  const known = knownNeighbours.get(triangles)
  if (known) return known
  let count = 0
  for (let corner = 0; corner < triangles.length; corner++)
    if (triangles[corner] >= count) count = triangles[corner] + 1
  const [starts, vertices] = [new Int32Array(count + 1), new Int32Array(triangles.length)]
  listCorners(triangles, starts, vertices)
  for (let n = 0; n < vertices.length; n++) vertices[n] = triangles[followingCorner(vertices[n])]
  const neighbours = { starts, vertices }
  knownNeighbours.set(triangles, neighbours)
  return neighbours
}

export function neighboursIn(compute: Compute, triangles: Uint32Array): Neighbours {
  const { starts, vertices } = neighboursOf(triangles)
  return { starts: compute.shared(starts), vertices: compute.shared(vertices) }
}

/**
 * Averages each vertex's row of values with its neighbours', `steps` times: a Gaussian of 0.7 sqrt(steps) edges.
 * The result is in the memory of `compute`.
 */
export function diffuse(compute: Compute, triangles: Uint32Array, values: Float32Array, steps: number): Float32Array {
  const neighbours = neighboursIn(compute, triangles)
  const count = neighbours.starts.length - 1
  const width = values.length / count
  let [source, target] = [compute.copy(Float32Array, values), compute.reserve(Float32Array, values.length)]
  for (let step = 0; step < steps; step++) {
    overPoints(
      compute,
      diffuseRows,
      count,
      { ...neighbours, source, width, target },
      Math.ceil(VALUES_PER_BLOCK / width),
    )
    ;[source, target] = [target, source]
  }
  return source
}
