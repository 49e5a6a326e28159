import fc from 'fast-check'
import { seededRandom } from '../../src/core/random.ts'
import { compose, rotation, scaling } from '../../src/core/volume/affine.ts'
import { indexOfOffset, voxelCount, withVoxels } from '../../src/core/volume/volume.ts'

/** Three different dimensions and spacings: cubes hide most mistakes. */
export const UNEVEN_GRID = { dimensions: [13, 9, 7], voxelToLps: scaling([0.7, 1.1, 2.5], [-20, 14, 33]) }

export function volumeOf(grid, Type, valueAt) {
  return withVoxels(
    grid,
    Type.from({ length: voxelCount(grid) }, (_, offset) => valueAt(indexOfOffset(grid, offset))),
  )
}

export function randomMask(grid, seed, density) {
  const random = seededRandom(seed)
  return volumeOf(grid, Uint8Array, () => Number(random() < density))
}

const between = (min, max) => fc.integer({ min: min * 100, max: max * 100 }).map((value) => value / 100)
const triple = (arbitrary) => fc.tuple(arbitrary, arbitrary, arbitrary)

/** Oblique, anisotropic grids of either handedness. */
export const anyGrid = (smallest = 1, largest = 12) =>
  fc
    .tuple(
      triple(fc.integer({ min: smallest, max: largest })),
      triple(between(0.5, 4)),
      triple(between(-2, 2)),
      triple(between(-90, 90)),
      fc.boolean(),
    )
    .map(([dimensions, [x, y, z], radians, origin, mirrored]) => ({
      dimensions,
      voxelToLps: compose(rotation(radians), scaling([x, y, mirrored ? -z : z], origin)),
    }))

export const SEEDED = { seed: 1, numRuns: 60 }
