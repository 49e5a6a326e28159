import type { VoxelSurface } from './marching-cubes.ts'
import { areaNormals, type Mesh } from './mesh.ts'

const MAX_STEPS = 8
const MAX_STEP_VOXELS = 0.15
const TOLERANCE = 1e-3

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

  for (let step = 0; step < MAX_STEPS; step++) {
    // A sixth of its area normal is the gradient of the volume at a vertex, which gives Newton's step.
    const normals = areaNormals(surface)
    const [lacking, areas] = [wanted.slice(), new Float64Array(count)]
    for (let vertex = 0, at = 0; vertex < inner.length; vertex++, at += 3) {
      const length = Math.sqrt(normals[at] ** 2 + normals[at + 1] ** 2 + normals[at + 2] ** 2)
      lacking[shellOf[vertex]] -= (positions[at] * normals[at]) / 6
      areas[shellOf[vertex]] += length / 6
      for (let axis = 0; axis < 3; axis++) normals[at + axis] /= length || 1
    }
    if (lacking.every((volume, shell) => Math.abs(volume) < TOLERANCE * Math.abs(wanted[shell]))) return
    const shifts = lacking.map((volume, shell) =>
      Math.max(-MAX_STEP_VOXELS, Math.min(MAX_STEP_VOXELS, volume / areas[shell])),
    )
    for (let vertex = 0, at = 0; vertex < inner.length; vertex++) {
      for (let axis = 0; axis < 3; axis++, at++) positions[at] += shifts[shellOf[vertex]] * normals[at]
    }
  }
}
