import { mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { scaling } from '../../src/core/volume/affine.ts'
import { writeNifti } from '../../src/formats/nifti/write.ts'
import { volumeOf } from './volumes.ts'

export const SMALL_GRID = { dimensions: [40, 36, 20], voxelToLps: scaling([1, 1.2, 2.5], [-20, 14, 33]) }

const radius = ([i, j, k]) => Math.hypot(i - 17, 1.2 * (j - 19), 2.5 * (k - 9))

/** A shaded ball, off centre. Each `seed` gives other voxels. */
export const ballImage = (seed = 0, grid = SMALL_GRID) =>
  volumeOf(grid, Int16Array, (index) => seed + index[0] + (radius(index) < 14 ? 900 - 30 * radius(index) : 0))

export const ballMask = (radiusMm = 10, grid = SMALL_GRID) =>
  volumeOf(grid, Uint8Array, (index) => Number(radius(index) < radiusMm))

/** Writes a NIfTI file, and its folder if need be. Resolves to its path. */
export async function saved(path, volume) {
  mkdirSync(dirname(path), { recursive: true })
  await writeNifti(path, volume)
  return path
}
