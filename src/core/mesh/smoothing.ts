import type { Compute } from '../compute/compute.ts'
import { addChebyshevTerm } from '../kernels/mesh.wasm.ts'
import { sum } from '../numbers.ts'
import type { Vec3 } from '../volume/vector.ts'
import type { Mesh } from './mesh.ts'

const TERMS = 20
/** Where the filter has fallen to 1/e, on the scale from 0 to 2 of the mesh Laplacian's eigenvalues. */
const CUT_OFF = 0.1
/** The whole way would bring mirrored vertices to one point, which STL cannot tell apart. */
const MAX_SHARE = 0.96
/** In a ring, as in the kernel. */
const SLOTS = 8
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
    const neighbours = ringsOf(compute, mesh)
    const [a, b, series] = [0, 1, 2].map(() => compute.allocate(Float32Array, 4 * (vertexCount + 1)))
    widen(positions, a)
    weights.forEach((weight, term) =>
      compute.run(addChebyshevTerm, Math.ceil(vertexCount / VERTICES_PER_BLOCK), {
        ...neighbours,
        current: term % 2 ? b : a,
        earlier: term % 2 ? a : b,
        sum: series,
        factor: term ? 2 : 1,
        weight,
        length: vertexCount,
        perBlock: VERTICES_PER_BLOCK,
      }),
    )
    shiftTowards(positions, series, firstWeight, reach)
  })
}

/**
 * Each vertex's neighbours in rings of a fixed length, since a loop of varying length costs more than the empty slots.
 * Here vertices count from 1, and 0 is an empty slot. Vertex v has ring v, and the few with more neighbours a chain.
 */
function ringsOf(
  compute: Compute,
  { positions, triangles }: Mesh,
): { rings: Int32Array; nextRings: Int32Array; counts: Uint8Array } {
  let ringCount = positions.length / 3 + 1
  const mostRings = ringCount + Math.ceil(triangles.length / SLOTS)
  const counts = compute.allocate(Uint8Array, ringCount)
  const nextRings = compute.allocate(Int32Array, mostRings)
  const rings = compute.reserve(Int32Array, SLOTS * mostRings)
  compute.clear(rings.subarray(0, SLOTS * ringCount))
  const link = (vertex: number, neighbour: number): void => {
    const count = counts[vertex]++
    if (count >= SLOTS && count % SLOTS === 0) {
      rings.fill(0, SLOTS * ringCount, SLOTS * (ringCount + 1))
      nextRings[ringCount] = nextRings[vertex]
      nextRings[vertex] = ringCount++
    }
    rings[SLOTS * (count < SLOTS ? vertex : nextRings[vertex]) + (count % SLOTS)] = neighbour
  }
  // On a closed mesh, each neighbour of a vertex follows it in exactly one triangle.
  for (let corner = 0; corner < triangles.length; corner += 3) {
    link(triangles[corner] + 1, triangles[corner + 1] + 1)
    link(triangles[corner + 1] + 1, triangles[corner + 2] + 1)
    link(triangles[corner + 2] + 1, triangles[corner] + 1)
  }
  return { rings, nextRings, counts }
}

function widen(positions: Float32Array, wide: Float32Array): void {
  for (let at = 0, to = 4; at < positions.length; at += 3, to += 4) {
    wide[to] = positions[at]
    wide[to + 1] = positions[at + 1]
    wide[to + 2] = positions[at + 2]
  }
}

/** Moves each position towards `ownWeight` position + `rest`, within its reach. */
function shiftTowards(positions: Float32Array, rest: Float32Array, ownWeight: number, reach: Vec3): void {
  const [u, v, w] = reach.map((voxels) => 1 / voxels ** 2)
  for (let at = 0, from = 4; at < positions.length; at += 3, from += 4) {
    const x = rest[from] + (ownWeight - 1) * positions[at]
    const y = rest[from + 1] + (ownWeight - 1) * positions[at + 1]
    const z = rest[from + 2] + (ownWeight - 1) * positions[at + 2]
    const reaches = u * x * x + v * y * y + w * z * z
    const share = reaches * MAX_SHARE * MAX_SHARE > 1 ? 1 / Math.sqrt(reaches) : MAX_SHARE
    positions[at] += share * x
    positions[at + 1] += share * y
    positions[at + 2] += share * z
  }
}
