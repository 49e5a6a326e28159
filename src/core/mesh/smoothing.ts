import type { Compute } from '../compute/compute.ts'
import { addChebyshevTerm } from '../kernels/mesh.wasm.ts'
import type { Mesh } from './mesh.ts'

const TERMS = 20
/** Where the filter has fallen to 1/e, on the scale from 0 to 2 of the mesh Laplacian's eigenvalues. */
const CUT_OFF = 0.1
/** Under half a voxel, so that the two faces of a sheet one voxel thick cannot meet. */
const MAX_SHIFT_VOXELS = 0.48
const VERTICES_PER_BLOCK = 16384

/**
 * The Chebyshev coefficients of the low-pass filter f(k) = exp(-(k / cut-off)^2). It is flat at k = 0, so it removes
 * the voxels' steps without the shrinking that plain averaging brings.
 */
function filterWeights(): number[] {
  const angles = Array.from({ length: 4 * TERMS }, (_, node) => (Math.PI * (node + 0.5)) / (4 * TERMS))
  const gain = (angle: number): number => Math.exp(-(((1 - Math.cos(angle)) / CUT_OFF) ** 2))
  const weights = Array.from(
    { length: TERMS },
    (_, term) => (term ? 2 : 1) * angles.reduce((sum, angle) => sum + gain(angle) * Math.cos(term * angle), 0),
  )
  const total = weights.reduce((sum, weight) => sum + weight)
  return weights.map((weight) => weight / total)
}

/** On a closed mesh, each neighbour of a vertex follows it in exactly one triangle. */
export function listNeighbours({ triangles }: Mesh, firstNeighbour: Int32Array, neighbours: Int32Array): void {
  for (let corner = 0; corner < triangles.length; corner++) firstNeighbour[triangles[corner]]++
  for (let vertex = 1; vertex < firstNeighbour.length; vertex++) firstNeighbour[vertex] += firstNeighbour[vertex - 1]
  for (let corner = 0; corner < triangles.length; corner += 3) {
    neighbours[--firstNeighbour[triangles[corner]]] = triangles[corner + 1]
    neighbours[--firstNeighbour[triangles[corner + 1]]] = triangles[corner + 2]
    neighbours[--firstNeighbour[triangles[corner + 2]]] = triangles[corner]
  }
}

/** Smooths a closed mesh whose positions are voxel indices, in place. */
export function smoothMesh(compute: Compute, mesh: Mesh): void {
  const { positions } = mesh
  const vertexCount = positions.length / 3
  const [firstWeight, ...weights] = filterWeights()
  compute.scratch(() => {
    const firstNeighbour = compute.allocate(Int32Array, vertexCount + 1)
    const neighbours = compute.allocate(Int32Array, mesh.triangles.length)
    listNeighbours(mesh, firstNeighbour, neighbours)
    const [a, b, sum] = [0, 1, 2].map(() => compute.allocate(Float32Array, 4 * vertexCount))
    for (let vertex = 0; vertex < vertexCount; vertex++) {
      for (let axis = 0; axis < 3; axis++) a[4 * vertex + axis] = positions[3 * vertex + axis]
    }
    weights.forEach((weight, term) =>
      compute.run(addChebyshevTerm, Math.ceil(vertexCount / VERTICES_PER_BLOCK), {
        current: term % 2 ? b : a,
        earlier: term % 2 ? a : b,
        sum,
        firstNeighbour,
        neighbours,
        factor: term ? 2 : 1,
        weight,
        vertexCount,
        verticesPerBlock: VERTICES_PER_BLOCK,
      }),
    )
    shiftTowards(positions, sum, firstWeight)
  })
}

/** Moves each position towards `ownWeight` position + `rest`, by no more than the limit. */
function shiftTowards(positions: Float32Array, rest: Float32Array, ownWeight: number): void {
  for (let at = 0, from = 0; at < positions.length; at += 3, from += 4) {
    const x = rest[from] + (ownWeight - 1) * positions[at]
    const y = rest[from + 1] + (ownWeight - 1) * positions[at + 1]
    const z = rest[from + 2] + (ownWeight - 1) * positions[at + 2]
    const share = Math.min(1, MAX_SHIFT_VOXELS / Math.sqrt(x * x + y * y + z * z))
    positions[at] += share * x
    positions[at + 1] += share * y
    positions[at + 2] += share * z
  }
}
