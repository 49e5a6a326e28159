import { countingUp, rootOf } from '../disjoint-sets.ts'
import { clamp, sum } from '../numbers.ts'
import type { VoxelSurface } from './marching-cubes.ts'
import { areaNormals, type Mesh } from './mesh.ts'

const MAX_STEPS = 8
const MAX_STEP_VOXELS = 0.15
/** A step that mends less than this share of a volume leaves about the square of it. */
const SETTLED = 0.02

/** The connected piece of the mesh that each vertex belongs to, counted from 0. */
function findShells({ positions, triangles }: Mesh): { shellOf: Int32Array; count: number } {
  const parents = countingUp(positions.length / 3)
  for (let corner = 0; corner < triangles.length; corner += 3) {
    const known = parents[triangles[corner]]
    if (known === parents[triangles[corner + 1]] && known === parents[triangles[corner + 2]]) continue
    const a = rootOf(parents, triangles[corner])
    const b = rootOf(parents, triangles[corner + 1])
    const c = rootOf(parents, triangles[corner + 2])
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
  const { positions } = surface
  const { shellOf, count } = findShells(surface)
  const wanted = voxelVolumes(surface, rowLength, shellOf, count)

  // Most shells are right after one step. Once those are the greater part, later steps leave them out.
  let { triangles } = surface
  let vertices = countingUp(shellOf.length)
  for (let step = 0; step < MAX_STEPS; step++) {
    const normals = areaNormals({ positions, triangles })
    const [lacking, areas] = [wanted.slice(), new Float64Array(count)]
    measureShells(positions, normals, vertices, shellOf, lacking, areas)
    const shifts = lacking.map((volume, shell) => clamp(volume / areas[shell], -MAX_STEP_VOXELS, MAX_STEP_VOXELS))
    shiftAlong(positions, normals, vertices, shellOf, shifts)
    const unsettled = Uint8Array.from(lacking, (volume, shell) =>
      Number(Math.abs(volume) > SETTLED * Math.abs(wanted[shell])),
    )
    if (!unsettled.includes(1)) return
    if (sum(areas.filter((_, shell) => unsettled[shell])) > sum(areas) / 2) continue
    vertices = within(vertices, 1, shellOf, unsettled)
    triangles = within(triangles, 3, shellOf, unsettled)
  }
}

/** By the divergence theorem, a shell's volume is the sum of x over the voxel faces that look along x. */
function voxelVolumes(
  { inner, outer }: VoxelSurface,
  rowLength: number,
  shellOf: Int32Array,
  count: number,
): Float64Array {
  const volumes = new Float64Array(count)
  for (let vertex = 0; vertex < inner.length; vertex++) {
    const direction = outer[vertex] - inner[vertex]
    if (Math.abs(direction) === 1) volumes[shellOf[vertex]] += direction * (inner[vertex] % rowLength) + 0.5
  }
  return volumes
}

/** A sixth of its area normal is the gradient of the volume at a vertex, so lacking / area is Newton's step. */
function measureShells(
  positions: Float32Array,
  normals: Float32Array,
  vertices: Uint32Array,
  shellOf: Int32Array,
  lacking: Float64Array,
  areas: Float64Array,
): void {
  for (let n = 0; n < vertices.length; n++) {
    const at = 3 * vertices[n]
    const shell = shellOf[vertices[n]]
    lacking[shell] -= (positions[at] * normals[at]) / 6
    areas[shell] += lengthAt(normals, at) / 6
  }
}

function lengthAt(vectors: Float32Array, at: number): number {
  return Math.sqrt(vectors[at] * vectors[at] + vectors[at + 1] * vectors[at + 1] + vectors[at + 2] * vectors[at + 2])
}

function shiftAlong(
  positions: Float32Array,
  normals: Float32Array,
  vertices: Uint32Array,
  shellOf: Int32Array,
  shifts: Float64Array,
): void {
  for (let n = 0; n < vertices.length; n++) {
    const at = 3 * vertices[n]
    const shift = shifts[shellOf[vertices[n]]] / (lengthAt(normals, at) || 1)
    positions[at] += shift * normals[at]
    positions[at + 1] += shift * normals[at + 1]
    positions[at + 2] += shift * normals[at + 2]
  }
}

/** The groups of `size` vertices that lie in the `chosen` shells. */
function within(vertices: Uint32Array, size: number, shellOf: Int32Array, chosen: Uint8Array): Uint32Array {
  const kept = new Uint32Array(vertices.length)
  let count = 0
  for (let first = 0; first < vertices.length; first += size)
    if (chosen[shellOf[vertices[first]]]) for (let n = first; n < first + size; n++) kept[count++] = vertices[n]
  return kept.subarray(0, count)
}
