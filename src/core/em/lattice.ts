import type { Compute } from '../compute/compute.ts'
import * as kernels from '../kernels/lattice.wasm.ts'
import { sum } from '../numbers.ts'
import { transformVector } from '../volume/affine.ts'
import { AXES, norm, type Vec3 } from '../volume/vector.ts'
import { gridOf, indexOfOffset, spacingMm, type Grid, type Mask } from '../volume/volume.ts'

/** Voxels that share a face, or the whole 3 x 3 x 3 cube. */
export type Neighbourhood = 6 | 26

/**
 * The voxels of a mask, packed into groups of four along a row so that kernels touch nothing else. The group in
 * column c holds the voxels 4c - 1 to 4c + 2. Every run of groups begins and ends with a voxel outside the mask, so a
 * vector may be read one place to the left or right. Group 0 is empty, and stands for every absent neighbour.
 * A plane holds one float per lane, and is zero outside the mask.
 */
export interface Lattice {
  grid: Grid
  /** The voxels in the mask. */
  size: number
  planeLength: number
  columnCount: number
  /** By row and column, the group's number within its slice, counted from 1; 0 where there is none. */
  ranks: Int32Array
  /** What every kernel needs to find its way. */
  layout: {
    /** The first group of each slice, then the end of the last. */
    sliceStarts: Int32Array
    /** Column and row of each group. */
    places: Uint16Array
    /** A plane that is 1 in the mask. */
    inside: Float32Array
    nx: number
    ny: number
  }
  /** Per group, the groups in the same column of `stepCount` neighbouring rows. */
  neighbours: Int32Array
  stepCount: number
  /** For the group's own row and then each of those: the weights of the voxel straight across, and of the two beside it. */
  neighbourWeights: Float32Array
}

/** The floats in a strip of a kernel's scratch memory, as in kernels/include/chunk.as.ts. */
export const STRIP_LENGTH = 256

const FACE_STEPS = [
  [-1, 0],
  [1, 0],
  [0, -1],
  [0, 1],
]
const CORNER_STEPS = [
  [-1, -1],
  [1, -1],
  [-1, 1],
  [1, 1],
]

export function buildLattice(compute: Compute, mask: Mask, neighbourhood: Neighbourhood = 6): Lattice {
  const [nx, ny, nz] = mask.dimensions
  const columnCount = Math.ceil((nx + 2) / 4)
  const steps = neighbourhood === 6 ? FACE_STEPS : [...FACE_STEPS, ...CORNER_STEPS]
  const ranks = compute.allocate(Int32Array, columnCount * ny * nz)
  const source = { mask: compute.share(Uint8Array, mask.voxels), ranks, nx, ny, columnCount }
  const sliceStarts = compute.allocate(Int32Array, nz + 1)
  compute.run(kernels.rankGroups, nz, { ...source, counts: sliceStarts.subarray(1) })
  sliceStarts[0] = 1
  for (let k = 0; k < nz; k++) sliceStarts[k + 1] += sliceStarts[k]

  const groupCount = sliceStarts[nz]
  const places = compute.allocate(Uint16Array, 2 * groupCount)
  const layout = { sliceStarts, places, inside: compute.allocate(Float32Array, 4 * groupCount), nx, ny }
  const links = { neighbours: compute.allocate(Int32Array, steps.length * groupCount), stepCount: steps.length }
  const sizes = compute.allocate(Int32Array, nz)
  compute.run(kernels.linkGroups, nz, {
    sizes,
    ...source,
    ...layout,
    ...links,
    steps: compute.copy(Int32Array, steps.flat()),
    nz,
  })

  const weights = [[0, 0], ...steps].flatMap(([dj, dk]) =>
    [0, 1].map((di) => neighbourWeight(mask, [di, dj, dk], neighbourhood)),
  )
  return {
    grid: gridOf(mask),
    size: sum(sizes),
    planeLength: 4 * groupCount,
    columnCount,
    ranks,
    layout,
    ...links,
    neighbourWeights: compute.copy(Float32Array, weights),
  }
}

/** 1 for the nearest neighbours, and falling as 1 / distance. */
function neighbourWeight(grid: Grid, step: Vec3, neighbourhood: Neighbourhood): number {
  const moved = AXES.filter((axis) => step[axis] !== 0)
  if (
    moved.length === 0 ||
    (neighbourhood === 6 && moved.length > 1) ||
    moved.some((axis) => grid.dimensions[axis] === 1)
  )
    return 0
  const nearestMm = Math.min(...spacingMm(grid).filter((_, axis) => grid.dimensions[axis] > 1))
  return nearestMm / norm(transformVector(grid.voxelToLps, step))
}

/** The sum of the weights of a voxel's neighbours. */
export function totalNeighbourWeight({ neighbourWeights }: Lattice): number {
  return neighbourWeights.reduce((sum, weight, index) => sum + weight * (1 + (index % 2)), 0)
}

/** The place in a plane of a voxel of the mask. */
export function siteOf({ grid, columnCount, ranks, layout }: Lattice, offset: number): number {
  const [i, j, k] = indexOfOffset(grid, offset)
  const rank = ranks[((i + 1) >> 2) + columnCount * (j + layout.ny * k)]
  return 4 * (layout.sliceStarts[k] + rank - 1) + ((i + 1) & 3)
}

export function sliceCount({ grid }: Lattice): number {
  return grid.dimensions[2]
}
