import type { Compute } from '../compute/compute.ts'
import { addChebyshevTerm } from '../kernels/mesh.wasm.ts'
import { sum } from '../numbers.ts'
import type { Vec3 } from '../volume/vector.ts'
import { followingCorner, listCorners, type Mesh } from './mesh.ts'

const TERMS = 20
/** Where the filter has fallen to 1/e, on the scale from 0 to 2 of the mesh Laplacian's eigenvalues. */
const CUT_OFF = 0.1
/** The whole way would bring mirrored vertices to one point, which STL cannot tell apart. */
const MAX_SHARE = 0.96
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
    (_, term) => (term ? 2 : 1) * sum(angles.map((angle) => gain(angle) * Math.cos(term * angle))),
  )
  const total = sum(weights)
  return weights.map((weight) => weight / total)
}

/** Smooths a closed mesh whose positions are voxel indices, in place. No vertex moves further than `reach` voxels along an axis. */
export function smoothMesh(compute: Compute, mesh: Mesh, reach: Vec3): void {
  const { positions } = mesh
  const vertexCount = positions.length / 3
  const [firstWeight, ...weights] = filterWeights()
  compute.scratch(() => {
    const firstNeighbour = compute.allocate(Int32Array, vertexCount + 1)
    const neighbours = compute.allocate(Int32Array, mesh.triangles.length)
    listCorners(mesh, firstNeighbour, neighbours)
    for (let at = 0; at < neighbours.length; at++) neighbours[at] = mesh.triangles[followingCorner(neighbours[at])]
    const [a, b, series] = [0, 1, 2].map(() => compute.allocate(Float32Array, 4 * vertexCount))
    for (let vertex = 0; vertex < vertexCount; vertex++) {
      for (let axis = 0; axis < 3; axis++) a[4 * vertex + axis] = positions[3 * vertex + axis]
    }
    weights.forEach((weight, term) =>
      compute.run(addChebyshevTerm, Math.ceil(vertexCount / VERTICES_PER_BLOCK), {
        current: term % 2 ? b : a,
        earlier: term % 2 ? a : b,
        sum: series,
        firstNeighbour,
        neighbours,
        factor: term ? 2 : 1,
        weight,
        vertexCount,
        verticesPerBlock: VERTICES_PER_BLOCK,
      }),
    )
    shiftTowards(positions, series, firstWeight, reach)
  })
}

/** Moves each position towards `ownWeight` position + `rest`, within its reach. */
function shiftTowards(positions: Float32Array, rest: Float32Array, ownWeight: number, reach: Vec3): void {
  for (let at = 0, from = 0; at < positions.length; at += 3, from += 4) {
    const x = rest[from] + (ownWeight - 1) * positions[at]
    const y = rest[from + 1] + (ownWeight - 1) * positions[at + 1]
    const z = rest[from + 2] + (ownWeight - 1) * positions[at + 2]
    const share = Math.min(MAX_SHARE, 1 / Math.sqrt((x / reach[0]) ** 2 + (y / reach[1]) ** 2 + (z / reach[2]) ** 2))
    positions[at] += share * x
    positions[at + 1] += share * y
    positions[at + 2] += share * z
  }
}
