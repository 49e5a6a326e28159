import { strides, type Mask } from '../volume/volume.ts'
import { CUBE_CASES } from './cube-cases.ts'
import type { Mesh } from './mesh.ts'

/** In voxel indices. Each vertex is half-way between the centre of a voxel of the mask and that of one outside it. */
export interface VoxelSurface extends Mesh {
  /** Per vertex, the offsets of those two voxels. */
  inner: Int32Array
  outer: Int32Array
}

/** The closed, manifold surface of a mask of 0 and 1 that has background all around it. */
export function marchCubes(mask: Mask): VoxelSurface {
  const [nx, ny] = mask.dimensions
  const steps = strides(mask)
  const cubes = crossedCubes(mask)
  let [vertexCount, cornerCount] = [0, 0]
  for (let n = 1; n < cubes.length; n += 2) {
    cornerCount += CUBE_CASES[cubes[n]].length
    for (let axis = 0; axis < 3; axis++) vertexCount += crossesLastEdge(cubes[n], axis)
  }
  const positions = new Float32Array(3 * vertexCount)
  const triangles = new Uint32Array(cornerCount)
  const [inner, outer] = [new Int32Array(vertexCount), new Int32Array(vertexCount)]

  // The vertex on each edge of the last two slices, in a ring. A cube makes those on the edges at its last corner;
  // the others have been made by earlier cubes.
  const toLastCorner = 1 + nx + nx * ny
  const ring = 2 ** Math.ceil(Math.log2(3 * (toLastCorner + 1))) - 1
  const vertexAt = new Uint32Array(ring + 1)
  const edgeShift = Int32Array.from({ length: 24 }, (_, edge) => {
    const corner = Math.floor(edge / 3)
    return 3 * ((corner & 1) + nx * ((corner >> 1) & 1) + nx * ny * (corner >> 2)) + (edge % 3)
  })
  for (let n = 0, vertex = 0, corner = 0; n < cubes.length; n += 2) {
    const offset = cubes[n]
    const inside = cubes[n + 1]
    const last = offset + toLastCorner
    for (let axis = 0; axis < 3; axis++) {
      if (!crossesLastEdge(inside, axis)) continue
      const before = last - steps[axis]
      inner[vertex] = inside >> 7 ? last : before
      outer[vertex] = inside >> 7 ? before : last
      const row = (last / nx) | 0
      positions[3 * vertex] = last - row * nx
      positions[3 * vertex + 1] = row % ny
      positions[3 * vertex + 2] = (row / ny) | 0
      positions[3 * vertex + axis] -= 0.5
      vertexAt[(3 * before + axis) & ring] = vertex++
    }
    const edges = CUBE_CASES[inside]
    for (let at = 0; at < edges.length; at++) triangles[corner++] = vertexAt[(3 * offset + edgeShift[edges[at]]) & ring]
  }
  return { positions, triangles, inner, outer }
}

function crossesLastEdge(inside: number, axis: number): number {
  return ((inside >> 7) ^ (inside >> (7 - (1 << axis)))) & 1
}

/** The offset of the first corner and the inside corners, for each cube that the surface passes through. */
function crossedCubes({ dimensions: [nx, ny], voxels }: Mask): Int32Array {
  const bytes = new DataView(voxels.buffer, voxels.byteOffset, voxels.byteLength)
  let cubes = new Int32Array(1024)
  let count = 0
  const slice = nx * ny
  // Cubes that wrap around a row or a slice have only background at their corners.
  for (let offset = 0, inside = 0, end = voxels.length - slice - nx; offset < end; offset++) {
    if (inside === 0 || inside === 255) offset = skipAlike(bytes, offset, end - 4, inside & 1, nx, slice)
    const far = voxels[offset + slice] | (voxels[offset + slice + nx] << 2)
    inside = ((inside >> 1) & 0x55) | (voxels[offset] << 1) | (voxels[offset + nx] << 3) | (far << 5)
    if (inside !== 0 && inside !== 255) {
      if (count === cubes.length) cubes = new Int32Array(cubes.buffer.transfer(8 * count))
      cubes[count++] = offset - 1
      cubes[count++] = inside
    }
  }
  return cubes.subarray(0, count)
}

/** Passes four cubes at a time while all their corners have `value`. */
function skipAlike(bytes: DataView, offset: number, end: number, value: number, nx: number, slice: number): number {
  const word = value * 0x01010101
  const differs = (at: number): number => (bytes.getInt32(at, true) ^ word) | (bytes.getInt32(at + nx, true) ^ word)
  while (offset < end && (differs(offset) | differs(offset + slice)) === 0) offset += 4
  return offset
}
