import { sum } from '../numbers.ts'
import { AXES } from '../volume/vector.ts'
import { strides, type Mask } from '../volume/volume.ts'
import { CUBE_CASES } from './cube-cases.ts'
import type { Mesh } from './mesh.ts'

/** In voxel indices. Each vertex is half-way between the centre of a voxel of the mask and that of one outside it. */
export interface VoxelSurface extends Mesh {
  /** Per vertex, the offsets of those two voxels. */
  inner: Int32Array
  outer: Int32Array
}

const CORNER_COUNTS = Uint8Array.from(CUBE_CASES, ({ length }) => length)
const CASE_LENGTH = Math.max(...CORNER_COUNTS)
const VERTEX_COUNTS = Uint8Array.from(CUBE_CASES, (_, inside) => sum(AXES.map((axis) => crossesLastEdge(inside, axis))))

/** The closed, manifold surface of a mask of 0 and 1 that has background all around it. */
export function marchCubes(mask: Mask): VoxelSurface {
  const [nx, ny] = mask.dimensions
  const cubes = crossedCubes(mask)
  const vertexCount = total(cubes, VERTEX_COUNTS)
  const surface = {
    positions: new Float32Array(3 * vertexCount),
    triangles: new Uint32Array(total(cubes, CORNER_COUNTS)),
    inner: new Int32Array(vertexCount),
    outer: new Int32Array(vertexCount),
  }
  // Per case, the edge of each corner: three times the offset of the edge's first voxel in the cube, plus its axis.
  const edgeShifts = new Int32Array(CUBE_CASES.length * CASE_LENGTH)
  const shiftOf = (edge: number): number => {
    const corner = Math.floor(edge / 3)
    return 3 * ((corner & 1) + nx * ((corner >> 1) & 1) + nx * ny * (corner >> 2)) + (edge % 3)
  }
  CUBE_CASES.forEach((edges, inside) => edgeShifts.set(edges.map(shiftOf), inside * CASE_LENGTH))
  const vertexAt = new Uint32Array(2 ** Math.ceil(Math.log2(3 * (2 + nx + nx * ny))))
  fillSurface(surface, cubes, edgeShifts, vertexAt, Int32Array.from(strides(mask)))
  return surface
}

function total(cubes: Int32Array, perCase: Uint8Array): number {
  let count = 0
  for (let n = 1; n < cubes.length; n += 2) count += perCase[cubes[n]]
  return count
}

/**
 * `vertexAt` is a ring with the vertex on each edge of the last two slices. A cube makes those on the edges at its last
 * corner; the others have been made by earlier cubes.
 */
function fillSurface(
  { positions, triangles, inner, outer }: VoxelSurface,
  cubes: Int32Array,
  edgeShifts: Int32Array,
  vertexAt: Uint32Array,
  steps: Int32Array,
): void {
  const nx = steps[1]
  const slice = steps[2]
  const ring = vertexAt.length - 1
  for (let n = 0, vertex = 0, corner = 0, j = 0, k = 0; n < cubes.length; n += 2) {
    const offset = cubes[n]
    const inside = cubes[n + 1]
    const last = offset + 1 + nx + slice
    for (; last >= (k + 1) * slice; k++) j = 0
    while (last >= k * slice + (j + 1) * nx) j++
    for (let axis = 0; axis < 3; axis++) {
      if (!crossesLastEdge(inside, axis)) continue
      const before = last - steps[axis]
      inner[vertex] = before + (inside >> 7) * steps[axis]
      outer[vertex] = last - (inside >> 7) * steps[axis]
      positions[3 * vertex] = last - k * slice - j * nx
      positions[3 * vertex + 1] = j
      positions[3 * vertex + 2] = k
      positions[3 * vertex + axis] -= 0.5
      vertexAt[(3 * before + axis) & ring] = vertex++
    }
    for (let at = inside * CASE_LENGTH, end = at + CORNER_COUNTS[inside]; at < end; at++)
      triangles[corner++] = vertexAt[(3 * offset + edgeShifts[at]) & ring]
  }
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
