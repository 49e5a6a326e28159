/** Triangles are wound anticlockwise as seen from outside. */
export interface Mesh {
  /** x, y, z of each vertex. */
  positions: Float32Array
  triangles: Uint32Array
}

/** Sets `area` to (b - a) x (c - a), twice the triangle's area along its normal. a, b and c are offsets in `p`. */
export function areaVector(p: Float32Array, a: number, b: number, c: number, area: Float64Array): void {
  const ux = p[b] - p[a]
  const uy = p[b + 1] - p[a + 1]
  const uz = p[b + 2] - p[a + 2]
  const vx = p[c] - p[a]
  const vy = p[c + 1] - p[a + 1]
  const vz = p[c + 2] - p[a + 2]
  area[0] = uy * vz - uz * vy
  area[1] = uz * vx - ux * vz
  area[2] = ux * vy - uy * vx
}

/** Twice the area of the triangles around each vertex, as a vector that points outwards. */
export function areaNormals({ positions, triangles }: Mesh): Float32Array {
  const normals = new Float32Array(positions.length)
  const area = new Float64Array(3)
  for (let corner = 0; corner < triangles.length; corner += 3) {
    const a = 3 * triangles[corner]
    const b = 3 * triangles[corner + 1]
    const c = 3 * triangles[corner + 2]
    areaVector(positions, a, b, c, area)
    addTo(normals, a, area)
    addTo(normals, b, area)
    addTo(normals, c, area)
  }
  return normals
}

function addTo(vectors: Float32Array, at: number, vector: Float64Array): void {
  vectors[at] += vector[0]
  vectors[at + 1] += vector[1]
  vectors[at + 2] += vector[2]
}

/** Of a closed mesh in mm, by the divergence theorem; negative if it is inside out. */
export function meshVolumeMl({ positions: p, triangles }: Mesh): number {
  const area = new Float64Array(3)
  let sum = 0
  for (let corner = 0; corner < triangles.length; corner += 3) {
    const a = 3 * triangles[corner]
    const b = 3 * triangles[corner + 1]
    const c = 3 * triangles[corner + 2]
    areaVector(p, a, b, c, area)
    sum += (p[a] + p[b] + p[c]) * area[0]
  }
  return sum / 6000
}

/** Fills two zeroed arrays, so that the corners at vertex v are `corners` from `first[v]` up to `first[v + 1]`. */
export function listCorners(triangles: Uint32Array, first: Int32Array, corners: Int32Array): void {
  for (let corner = 0; corner < triangles.length; corner++) first[triangles[corner]]++
  for (let vertex = 1; vertex < first.length; vertex++) first[vertex] += first[vertex - 1]
  for (let corner = 0; corner < triangles.length; corner++) corners[--first[triangles[corner]]] = corner
}

/** The next corner of its triangle. On a closed mesh, each neighbour of a vertex follows it exactly once. */
export function followingCorner(corner: number): number {
  return corner % 3 === 2 ? corner - 2 : corner + 1
}
