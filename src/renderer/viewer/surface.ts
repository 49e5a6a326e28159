import { areaNormals } from '../../core/mesh/mesh.ts'
import { ramp } from '../../core/numbers.ts'
import { rotation, transformVector } from '../../core/volume/affine.ts'
import { add, cross, scale, type Vec3 } from '../../core/volume/vector.ts'
import type { Legend } from './Annotations.tsx'
import type { Camera, Point } from './camera.ts'
import { colourAt } from './colours.ts'

/** A value for each vertex. NaN is shown grey. */
export interface VertexValues extends Legend {
  values: ArrayLike<number>
}

export interface Surface {
  /** x, y and z of each vertex, in LPS millimetres. */
  positions: Float32Array
  triangles: Uint32Array
  colour: string | VertexValues
}

/** A camera that looks along `towards`. */
export interface Orbit extends Camera {
  towards: Vec3
  up: Vec3
}

/** By the side of the patient that faces the viewer. */
export const SIDES = {
  Anterior: { towards: [0, 1, 0], up: [0, 0, 1] },
  Posterior: { towards: [0, -1, 0], up: [0, 0, 1] },
  Right: { towards: [1, 0, 0], up: [0, 0, 1] },
  Left: { towards: [-1, 0, 0], up: [0, 0, 1] },
  Superior: { towards: [0, 0, -1], up: [0, -1, 0] },
  Inferior: { towards: [0, 0, 1], up: [0, -1, 0] },
} as const

/** Turns the surfaces as if they were dragged to the right and down by these angles. */
export function turned(orbit: Orbit, [right, down]: Point): Orbit {
  const turn = rotation(add(scale(orbit.up, -right), scale(cross(orbit.towards, orbit.up), -down)))
  return { ...orbit, towards: transformVector(turn, orbit.towards), up: transformVector(turn, orbit.up) }
}

/** A ball that holds all the triangles, about the middle of their bounding box. */
export function boundingBall(surfaces: readonly Surface[]): { centreLps: Vec3; radiusMm: number } {
  const forEachCorner = (visit: (x: number, y: number, z: number) => void): void => {
    for (const { positions: p, triangles } of surfaces) {
      for (const vertex of triangles) visit(p[3 * vertex], p[3 * vertex + 1], p[3 * vertex + 2])
    }
  }
  let [x0, y0, z0, x1, y1, z1] = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity]
  forEachCorner((x, y, z) => {
    x0 = Math.min(x0, x)
    y0 = Math.min(y0, y)
    z0 = Math.min(z0, z)
    x1 = Math.max(x1, x)
    y1 = Math.max(y1, y)
    z1 = Math.max(z1, z)
  })
  const [cx, cy, cz] = [(x0 + x1) / 2, (y0 + y1) / 2, (z0 + z1) / 2]
  let squared = 0
  forEachCorner((x, y, z) => (squared = Math.max(squared, (x - cx) ** 2 + (y - cy) ** 2 + (z - cz) ** 2)))
  return { centreLps: [cx, cy, cz], radiusMm: Math.sqrt(squared) }
}

export function vertexColours({ values, scale: colours, range: [low, high] }: VertexValues): Uint8Array {
  const steps = Array.from({ length: 256 }, (_, step) => colourAt(colours, step / 255))
  const result = new Uint8Array(3 * values.length).fill(175)
  for (let vertex = 0; vertex < values.length; vertex++) {
    const step = Math.round(255 * ramp(values[vertex], low, high))
    if (!Number.isNaN(step)) result.set(steps[step], 3 * vertex)
  }
  return result
}

/** The mean direction of the triangles around each vertex, weighted by their areas. */
export function vertexNormals(surface: Surface): Float32Array {
  const normals = areaNormals(surface)
  for (let at = 0; at < normals.length; at += 3) {
    const length = Math.sqrt(normals[at] ** 2 + normals[at + 1] ** 2 + normals[at + 2] ** 2) || 1
    for (let x = 0; x < 3; x++) normals[at + x] /= length
  }
  return normals
}
