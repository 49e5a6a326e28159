import { areaVector, type Mesh } from '../core/mesh/mesh.ts'

const HEADER_BYTES = 80
const TRIANGLE_BYTES = 50

/** Slicer reads the tag, and without it has to guess between LPS and RAS. */
export const STL_OPENING = 'Lamina SPACE=LPS mm.'

/** Binary STL of a mesh in LPS millimetres. */
export function encodeStl({ positions: p, triangles }: Mesh, statement: string): Uint8Array {
  const bytes = Buffer.alloc(HEADER_BYTES + 4 + (TRIANGLE_BYTES * triangles.length) / 3)
  bytes.write(`${STL_OPENING} ${statement}`.padEnd(HEADER_BYTES), 0, HEADER_BYTES, 'latin1')
  bytes.writeUInt32LE(triangles.length / 3, HEADER_BYTES)
  const view = new DataView(bytes.buffer, bytes.byteOffset)
  const normal = new Float64Array(3)
  for (let corner = 0, at = HEADER_BYTES + 4; corner < triangles.length; corner += 3, at += TRIANGLE_BYTES) {
    const a = 3 * triangles[corner]
    const b = 3 * triangles[corner + 1]
    const c = 3 * triangles[corner + 2]
    areaVector(p, a, b, c, normal)
    const length = Math.sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]) || 1
    for (let x = 0; x < 3; x++) {
      view.setFloat32(at + 4 * x, normal[x] / length, true)
      view.setFloat32(at + 12 + 4 * x, p[a + x], true)
      view.setFloat32(at + 24 + 4 * x, p[b + x], true)
      view.setFloat32(at + 36 + 4 * x, p[c + x], true)
    }
  }
  return bytes
}
