import type { Compute } from '../compute/compute.ts'
import { describeVoxels, interpolateDescriptors } from '../kernels/descriptors.wasm.ts'
import { clamp } from '../numbers.ts'
import { AXES } from '../volume/vector.ts'
import { strides, voxelCount, type Grid, type Volume } from '../volume/volume.ts'

/**
 * What is measured around a voxel, in the kernel's order. With a and b the voxels two steps either way along a
 * direction, less the centre: the mean, largest and least a + b (the Laplacian and the Hessian's extremes), the largest
 * min(a, b) and least max(a, b), the largest and least of all, the root mean squares of a - b and of a and b.
 * Two probes follow, each the centre less one other voxel. A volume needs only the first, and its second is zero.
 */
const MEASURES = [
  'value',
  'contrast with surroundings',
  'largest curvature',
  'least curvature',
  'valley',
  'ridge',
  'brightest neighbour',
  'darkest neighbour',
  'gradient',
  'roughness',
]
export const DESCRIPTOR_COUNT = MEASURES.length + 2

export function descriptorNames(planar: boolean): string[] {
  return [
    ...MEASURES,
    ...(planar ? ['contrast with above', 'contrast with below'] : ['left-right asymmetry', 'unused']),
  ]
}

const SOLID_DIRECTIONS = [2, 0, 0, 0, 2, 0, 0, 0, 2, 1, 1, 1, 1, 1, -1, 1, -1, 1, -1, 1, 1]
const PLANAR_DIRECTIONS = [3, 0, 0, 0, 3, 0, 2, 2, 0, 2, -2, 0]
const PER_BLOCK = 4096

export interface Stencil {
  planar: boolean
  /** Where the plane of symmetry crosses the first axis, from 0 to 1. Without one the asymmetry is 0. */
  midline?: number
}

/** Voxels of a grid, by index, in the solver's memory. */
export interface Points {
  grid: Grid
  is: Int32Array
  js: Int32Array
  ks: Int32Array
  count: number
}

/** The voxels at `offsets`, or all. */
export function pointsOf(compute: Compute, grid: Grid, offsets?: Int32Array): Points {
  const [nx, ny] = grid.dimensions
  const count = offsets?.length ?? voxelCount(grid)
  const [is, js, ks] = AXES.map(() => compute.allocate(Int32Array, count))
  for (let n = 0; n < count; n++) {
    const offset = offsets ? offsets[n] : n
    const row = (offset / nx) | 0
    is[n] = offset - row * nx
    ks[n] = row / ny
    js[n] = row - ks[n] * ny
  }
  return { grid, is, js, ks, count }
}

/** Where a point's descriptors go: `stride` bytes after those of the point before. */
export interface Columns {
  rows: Uint8Array
  stride: number
}

/** Describes points of the image's own grid. */
export function describe(
  compute: Compute,
  image: Volume<Float32Array>,
  { planar, midline }: Stencil,
  { is, js, ks, count }: Points,
  columns: Columns,
): void {
  const [nx, ny, nz] = image.dimensions
  const directions = planar ? PLANAR_DIRECTIONS : SOLID_DIRECTIONS
  const mirror = midline === undefined ? [1, 0, 0, 0] : [-1, Math.round(2 * midline * nx - 1), 0, 0]
  const probes = planar ? [1, 0, -3, 0, 1, 0, 3, 0] : [...mirror, 1, 0, 0, 0]
  compute.scratch(() =>
    compute.run(describeVoxels, Math.ceil(count / PER_BLOCK), {
      image: compute.share(Float32Array, image.voxels),
      nx,
      ny,
      nz,
      is,
      js,
      ks,
      count,
      perBlock: PER_BLOCK,
      ...columns,
      directions: compute.copy(Int32Array, directions),
      directionCount: directions.length / 3,
      probes: compute.copy(Int32Array, probes),
    }),
  )
}

/** Reads, at the points, the descriptors of all voxels of another grid over the same extent. */
export function interpolate(compute: Compute, field: Volume<Uint8Array>, points: Points, columns: Columns): void {
  const { grid, ...indices } = points
  compute.scratch(() => {
    const [alongI, alongJ, alongK] = AXES.map((axis) => {
      const [length, last] = [grid.dimensions[axis], field.dimensions[axis] - 1]
      const bytes = strides(field)[axis] * DESCRIPTOR_COUNT
      const along = compute.allocate(Int32Array, 3 * length)
      for (let index = 0; index < length; index++) {
        const position = clamp(((index + 0.5) * (last + 1)) / length - 0.5, 0, last)
        const share = position % 1
        along.set([Math.floor(position) * bytes, share > 0 ? bytes : 0, share * 2 ** 15], 3 * index)
      }
      return along
    })
    const args = { field: compute.share(Uint8Array, field.voxels), alongI, alongJ, alongK, perBlock: PER_BLOCK }
    compute.run(interpolateDescriptors, Math.ceil(points.count / PER_BLOCK), { ...args, ...indices, ...columns })
  })
}

/** The byte that the kernel stores for a measure, and the measure that a byte stands for. */
export const compand = (value: number): number => Math.round(128 + (127 * value) / (Math.abs(value) + 2))
export const expand = (byte: number): number => (2 * (byte - 128)) / Math.max(0.5, 127 - Math.abs(byte - 128))
