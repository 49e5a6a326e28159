/** Triangles are wound anticlockwise as seen from outside. */
export interface Mesh {
  /** x, y, z of each vertex. */
  positions: Float32Array
  triangles: Uint32Array
}

/** One component of (b - a) x (c - a), twice the triangle's area along its normal. a, b and c are offsets in `p`. */
export function areaAlong(p: Float32Array, a: number, b: number, c: number, axis: number): number {
  const y = axis === 2 ? 0 : axis + 1
  const z = axis === 0 ? 2 : axis - 1
  return (p[b + y] - p[a + y]) * (p[c + z] - p[a + z]) - (p[b + z] - p[a + z]) * (p[c + y] - p[a + y])
}

/** Twice the area of the triangles around each vertex, as a vector that points outwards. */
export function areaNormals({ positions, triangles }: Mesh): Float32Array {
  const normals = new Float32Array(positions.length)
  for (let corner = 0; corner < triangles.length; corner += 3) {
    const a = 3 * triangles[corner]
    const b = 3 * triangles[corner + 1]
    const c = 3 * triangles[corner + 2]
    for (let axis = 0; axis < 3; axis++) {
      const part = areaAlong(positions, a, b, c, axis)
      normals[a + axis] += part
      normals[b + axis] += part
      normals[c + axis] += part
    }
  }
  return normals
}

/** Of a closed mesh in mm, by the divergence theorem; negative if it is inside out. */
export function meshVolumeMl({ positions: p, triangles }: Mesh): number {
  let sum = 0
  for (let corner = 0; corner < triangles.length; corner += 3) {
    const a = 3 * triangles[corner]
    const b = 3 * triangles[corner + 1]
    const c = 3 * triangles[corner + 2]
    sum += (p[a] + p[b] + p[c]) * areaAlong(p, a, b, c, 0)
  }
  return sum / 6000
}

/** Fills two zeroed arrays, so that the corners at vertex v are `corners` from `first[v]` up to `first[v + 1]`. */
export function listCorners({ triangles }: Mesh, first: Int32Array, corners: Int32Array): void {
  for (let corner = 0; corner < triangles.length; corner++) first[triangles[corner]]++
  for (let vertex = 1; vertex < first.length; vertex++) first[vertex] += first[vertex - 1]
  for (let corner = 0; corner < triangles.length; corner++) corners[--first[triangles[corner]]] = corner
}

/** The next corner of its triangle. On a closed mesh, each neighbour of a vertex follows it exactly once. */
export function followingCorner(corner: number): number {
  return corner % 3 === 2 ? corner - 2 : corner + 1
}
