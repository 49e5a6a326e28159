import { clamp } from '../numbers.ts'
import type { VoxelSurface } from './marching-cubes.ts'
import { areaNormals, type Mesh } from './mesh.ts'

const MAX_STEPS = 8
const MAX_STEP_VOXELS = 0.15
/** A step that mends less than this share of a volume leaves about the square of it. */
const SETTLED = 0.02

/** The connected piece of the mesh that each vertex belongs to, counted from 0. */
function findShells({ positions, triangles }: Mesh): { shellOf: Int32Array; count: number } {
  const parents = new Int32Array(positions.length / 3)
  for (let vertex = 0; vertex < parents.length; vertex++) parents[vertex] = vertex
  const root = (vertex: number): number => {
    while (parents[vertex] !== vertex) vertex = parents[vertex] = parents[parents[vertex]]
    return vertex
  }
  for (let corner = 0; corner < triangles.length; corner += 3) {
    const a = root(triangles[corner])
    const b = root(triangles[corner + 1])
    const c = root(triangles[corner + 2])
    parents[a] = parents[b] = parents[c] = Math.min(a, b, c)
  }
  let count = 0
  const shellOf = new Int32Array(parents.length)
  for (let vertex = 0; vertex < parents.length; vertex++) {
    shellOf[vertex] = parents[vertex] === vertex ? count++ : shellOf[parents[vertex]]
  }
  return { shellOf, count }
}

/**
 * Moves each shell along its normals until it encloses the volume of its voxels. Cutting corners and smoothing both
 * take volume from small and thin structures. `rowLength` is that of the mask.
 */
export function restoreVolume(surface: VoxelSurface, rowLength: number): void {
  const { positions, inner, outer } = surface
  const { shellOf, count } = findShells(surface)
  // By the divergence theorem, a volume is the sum of x over the voxel faces that look along x.
  const wanted = new Float64Array(count)
  for (let vertex = 0; vertex < inner.length; vertex++) {
    const direction = outer[vertex] - inner[vertex]
    if (Math.abs(direction) === 1) wanted[shellOf[vertex]] += direction * (inner[vertex] % rowLength) + 0.5
  }

  // Large shells are right after one step; the later steps visit only the small ones.
  let { triangles } = surface
  let vertices: Uint32Array = new Uint32Array(shellOf.length)
  for (let vertex = 0; vertex < vertices.length; vertex++) vertices[vertex] = vertex
  for (let step = 0; step < MAX_STEPS && vertices.length > 0; step++) {
    const { lacking, areas, normals } = measureShells({ positions, triangles }, vertices, shellOf, wanted)
    const shifts = lacking.map((volume, shell) => clamp(volume / areas[shell], -MAX_STEP_VOXELS, MAX_STEP_VOXELS))
    shiftAlong(positions, normals, vertices, shellOf, shifts)
    const unsettled = Uint8Array.from(lacking, (volume, shell) =>
      Number(Math.abs(volume) > SETTLED * Math.abs(wanted[shell])),
    )
    vertices = within(vertices, shellOf, unsettled)
    triangles = within(triangles, shellOf, unsettled)
  }
}

/** A sixth of its area normal is the gradient of the volume at a vertex, so lacking / area is Newton's step. */
function measureShells(
  mesh: Mesh,
  vertices: Uint32Array,
  shellOf: Int32Array,
  wanted: Float64Array,
): { lacking: Float64Array; areas: Float64Array; normals: Float32Array } {
  const normals = areaNormals(mesh)
  const [lacking, areas] = [wanted.slice(), new Float64Array(wanted.length)]
  for (let n = 0; n < vertices.length; n++) {
    const at = 3 * vertices[n]
    const shell = shellOf[vertices[n]]
    const length = Math.sqrt(normals[at] ** 2 + normals[at + 1] ** 2 + normals[at + 2] ** 2)
    lacking[shell] -= (mesh.positions[at] * normals[at]) / 6
    areas[shell] += length / 6
    for (let axis = 0; axis < 3; axis++) normals[at + axis] /= length || 1
  }
  return { lacking, areas, normals }
}

function shiftAlong(
  positions: Float32Array,
  normals: Float32Array,
  vertices: Uint32Array,
  shellOf: Int32Array,
  shifts: Float64Array,
): void {
  for (let n = 0; n < vertices.length; n++) {
    const shift = shifts[shellOf[vertices[n]]]
    for (let at = 3 * vertices[n]; at < 3 * vertices[n] + 3; at++) positions[at] += shift * normals[at]
  }
}

function within(vertices: Uint32Array, shellOf: Int32Array, chosen: Uint8Array): Uint32Array {
  const kept = new Uint32Array(vertices.length)
  let count = 0
  for (let n = 0; n < vertices.length; n++) if (chosen[shellOf[vertices[n]]]) kept[count++] = vertices[n]
  return kept.subarray(0, count)
}
