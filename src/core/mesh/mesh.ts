/** Triangles are wound anticlockwise as seen from outside. */
export interface Mesh {
  /** x, y, z of each vertex. */
  positions: Float32Array
  triangles: Uint32Array
}

/** Twice the area of the triangles around each vertex, as a vector that points outwards. */
export function areaNormals({ positions: p, triangles }: Mesh): Float32Array {
  const normals = new Float32Array(p.length)
  for (let corner = 0; corner < triangles.length; corner += 3) {
    const a = 3 * triangles[corner]
    const b = 3 * triangles[corner + 1]
    const c = 3 * triangles[corner + 2]
    for (let x = 0, y = 1, z = 2; x < 3; y = z, z = x++) {
      const part = (p[b + y] - p[a + y]) * (p[c + z] - p[a + z]) - (p[b + z] - p[a + z]) * (p[c + y] - p[a + y])
      normals[a + x] += part
      normals[b + x] += part
      normals[c + x] += part
    }
  }
  return normals
}

/** Of a closed mesh in mm; negative if it is inside out. */
export function meshVolumeMl({ positions: p, triangles }: Mesh): number {
  let sum = 0
  for (let corner = 0; corner < triangles.length; corner += 3) {
    const a = 3 * triangles[corner]
    const b = 3 * triangles[corner + 1]
    const c = 3 * triangles[corner + 2]
    sum +=
      (p[a] + p[b] + p[c]) *
      ((p[b + 1] - p[a + 1]) * (p[c + 2] - p[a + 2]) - (p[b + 2] - p[a + 2]) * (p[c + 1] - p[a + 1]))
  }
  return sum / 6000
}
