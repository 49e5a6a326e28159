import { areaNormals, followingCorner, meshVolumeMl } from '../mesh/mesh.ts'

/** Points with unit normals that point out of the bone, as x, y, z triples. */
export interface OrientedPoints {
  points: Float32Array
  normals: Float32Array
}

/** A closed surface. A left knee is a mirrored right one, so its triangles run clockwise seen from outside. */
export interface Surface extends OrientedPoints {
  triangles: Uint32Array
  /** The part of the surface that each vertex stands for, in mm². */
  areas: Float32Array
}

export function orientedSurface(points: Float32Array, triangles: Uint32Array): Surface {
  const mesh = { positions: points, triangles }
  const normals = areaNormals(mesh)
  const outwards = Math.sign(meshVolumeMl(mesh))
  const areas = new Float32Array(points.length / 3)
  for (let v = 0; v < areas.length; v++) {
    const length = Math.sqrt(normals[3 * v] ** 2 + normals[3 * v + 1] ** 2 + normals[3 * v + 2] ** 2)
    areas[v] = length / 6
    for (let i = 3 * v; i < 3 * v + 3; i++) normals[i] *= outwards / (length || 1)
  }
  return { points, normals, triangles, areas }
}

/** The neighbours of vertex v are `vertices[starts[v]]` up to `vertices[starts[v + 1]]`. */
export interface Neighbours {
  starts: Int32Array
  vertices: Int32Array
}

const knownNeighbours = new WeakMap<Uint32Array, Neighbours>()

export function neighboursOf(triangles: Uint32Array): Neighbours {
  const known = knownNeighbours.get(triangles)
  if (known) return known
  // On a closed surface, each edge is walked once in each direction.
  const lists: number[][] = []
  for (let t = 0; t < triangles.length; t++) (lists[triangles[t]] ??= []).push(triangles[followingCorner(t)])
  const starts = new Int32Array(lists.length + 1)
  for (const [v, list] of lists.entries()) starts[v + 1] = starts[v] + list.length
  const neighbours = { starts, vertices: Int32Array.from(lists.flat()) }
  knownNeighbours.set(triangles, neighbours)
  return neighbours
}

/** Averages each vertex's row of values with its neighbours', `steps` times: a Gaussian of 0.7 sqrt(steps) edges. */
export function diffuse(triangles: Uint32Array, values: Float32Array, steps: number): Float32Array {
  const { starts, vertices } = neighboursOf(triangles)
  const count = starts.length - 1
  const width = values.length / count
  let from = values.slice()
  let to = new Float32Array(values.length)
  for (let step = 0; step < steps; step++) {
    for (let v = 0; v < count; v++) {
      const first = starts[v]
      const end = starts[v + 1]
      const share = 1 / (end - first + 1)
      for (let i = 0; i < width; i++) {
        let sum = from[v * width + i]
        for (let n = first; n < end; n++) sum += from[vertices[n] * width + i]
        to[v * width + i] = sum * share
      }
    }
    ;[from, to] = [to, from]
  }
  return from
}

/** Gives the vertices that are not `known` the values of the nearest that are, ring by ring, in place. */
export function extend(triangles: Uint32Array, values: Float32Array, known: Uint8Array): void {
  const { starts, vertices } = neighboursOf(triangles)
  const width = values.length / known.length
  const rings = Int32Array.from(known, (isKnown) => (isKnown ? 0 : known.length))
  const queue = [...known.keys()].filter((v) => known[v])
  for (const v of queue) {
    let sources = 0
    for (let n = starts[v]; n < starts[v + 1]; n++) {
      const other = vertices[n]
      if (rings[other] === known.length) {
        rings[other] = rings[v] + 1
        queue.push(other)
      } else if (rings[other] < rings[v]) {
        sources++
        for (let i = 0; i < width; i++)
          values[v * width + i] += (values[other * width + i] - values[v * width + i]) / sources
      }
    }
  }
}
