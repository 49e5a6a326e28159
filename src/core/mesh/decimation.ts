// Edge collapse by quadric error (Garland and Heckbert 1997). meshoptimizer, which makes the previews, pinches thin
// parts together; an exported surface must stay a closed manifold.
import { areaVector, followingCorner, listCorners, type Mesh } from './mesh.ts'

/** Per vertex, summed over planes n.p + d = 0 with their areas as weights: xx yy zz xy xz yz xd yd zd dd, and the area. */
const QUADRIC = 11
/** No triangle may turn by more than 60 degrees in one collapse. */
const LEAST_COSINE = 0.5

/**
 * Collapses edges until `triangleCount` are left, or until every further collapse would move the surface by more than
 * `toleranceMm` (root mean square). The positions are shared with `mesh`; many are no longer used.
 */
export function decimate(mesh: Mesh, triangleCount: number, toleranceMm: number): Mesh {
  const quadrics = planeQuadrics(mesh)
  for (let before = Infinity; mesh.triangles.length > 3 * triangleCount && mesh.triangles.length < 0.995 * before;) {
    before = mesh.triangles.length
    mesh = collapseOnce(mesh, quadrics, (before / 3 - triangleCount) / 2, toleranceMm ** 2)
  }
  return mesh
}

function planeQuadrics({ positions: p, triangles }: Mesh): Float64Array {
  const quadrics = new Float64Array((QUADRIC * p.length) / 3)
  const area = new Float64Array(3)
  for (let corner = 0; corner < triangles.length; corner += 3) {
    const [a, b, c] = [3 * triangles[corner], 3 * triangles[corner + 1], 3 * triangles[corner + 2]]
    areaVector(p, a, b, c, area)
    const [x, y, z] = area
    const d = -(x * p[a] + y * p[a + 1] + z * p[a + 2])
    const squared = x * x + y * y + z * z
    const terms = [x * x, y * y, z * z, x * y, x * z, y * z, x * d, y * d, z * d, d * d, squared]
    const scale = 1 / (Math.sqrt(squared) || 1)
    for (let n = 0; n < 3; n++) {
      for (let term = 0; term < QUADRIC; term++) quadrics[QUADRIC * triangles[corner + n] + term] += scale * terms[term]
    }
  }
  return quadrics
}

/** The mean squared distance of the vertex `to` from the planes that the vertex `from` stands for. */
function squaredError(q: Float64Array, p: Float32Array, from: number, to: number): number {
  const at = QUADRIC * from
  const x = p[3 * to]
  const y = p[3 * to + 1]
  const z = p[3 * to + 2]
  const mixed =
    q[at + 3] * x * y + q[at + 4] * x * z + q[at + 5] * y * z + q[at + 6] * x + q[at + 7] * y + q[at + 8] * z
  return (q[at] * x * x + q[at + 1] * y * y + q[at + 2] * z * z + 2 * mixed + q[at + 9]) / q[at + 10]
}

/** Up to `most` collapses, the cheapest first, no two of which share a triangle. */
function collapseOnce(mesh: Mesh, quadrics: Float64Array, most: number, limit: number): Mesh {
  const { positions, triangles } = mesh
  const count = positions.length / 3
  const [first, corners] = [new Int32Array(count + 1), new Int32Array(triangles.length)]
  listCorners(mesh.triangles, first, corners)
  const neighbours = corners.map((corner) => triangles[followingCorner(corner)])

  /** The link condition, which keeps the topology: the ends share two neighbours, and are not of a tetrahedron. */
  const keepsTopology = (from: number, to: number): boolean => {
    let shared = 0
    for (let a = first[from]; a < first[from + 1]; a++) {
      for (let b = first[to]; b < first[to + 1]; b++) if (neighbours[a] === neighbours[b]) shared++
    }
    return shared === 2 && first[from + 1] - first[from] + first[to + 1] - first[to] > 6
  }
  const keepsFacing = (from: number, to: number): boolean => {
    for (let at = first[from]; at < first[from + 1]; at++) {
      const b = neighbours[at]
      const c = triangles[followingCorner(followingCorner(corners[at]))]
      if (b !== to && c !== to && !(cosineBetween(positions, 3 * from, 3 * to, 3 * b, 3 * c) > LEAST_COSINE))
        return false
    }
    return true
  }

  const errors = new Float32Array(count).fill(Infinity)
  const candidates: number[] = []
  for (let from = 0; from < count; from++) {
    for (let at = first[from]; at < first[from + 1]; at++) {
      errors[from] = Math.min(errors[from], squaredError(quadrics, positions, from, neighbours[at]))
    }
    if (errors[from] <= limit) candidates.push(from)
  }
  candidates.sort((a, b) => errors[a] - errors[b])

  const touched = new Uint8Array(count)
  const merged = triangles.slice()
  for (let n = 0, done = 0; n < candidates.length && done < most; n++) {
    const from = candidates[n]
    if (touched[from]) continue
    let [best, least] = [-1, limit]
    for (let at = first[from]; at < first[from + 1]; at++) {
      const to = neighbours[at]
      const error = touched[to] ? Infinity : squaredError(quadrics, positions, from, to)
      if (error <= least && keepsTopology(from, to) && keepsFacing(from, to)) [best, least] = [to, error]
    }
    if (best < 0) continue
    for (let at = first[from]; at < first[from + 1]; at++) {
      touched[neighbours[at]] = 1
      merged[corners[at]] = best
    }
    for (let term = 0; term < QUADRIC; term++) quadrics[QUADRIC * best + term] += quadrics[QUADRIC * from + term]
    done++
  }
  return { positions, triangles: withoutCollapsed(merged) }
}

const [old, moved] = [new Float64Array(3), new Float64Array(3)]
const product = (a: Float64Array, b: Float64Array): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2]

/** Between the normals of the triangles (from, b, c) and (to, b, c). */
function cosineBetween(p: Float32Array, from: number, to: number, b: number, c: number): number {
  areaVector(p, from, b, c, old)
  areaVector(p, to, b, c, moved)
  return product(old, moved) / Math.sqrt(product(old, old) * product(moved, moved))
}

function withoutCollapsed(triangles: Uint32Array): Uint32Array {
  let kept = 0
  for (let at = 0; at < triangles.length; at += 3) {
    if (
      triangles[at] === triangles[at + 1] ||
      triangles[at + 1] === triangles[at + 2] ||
      triangles[at] === triangles[at + 2]
    )
      continue
    for (let n = 0; n < 3; n++) triangles[kept++] = triangles[at + n]
  }
  return triangles.subarray(0, kept)
}
