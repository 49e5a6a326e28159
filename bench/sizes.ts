import { crop } from '../src/core/volume/box.ts'
import { regrid, resampleLinear, resampleNearest } from '../src/core/volume/resample.ts'
import { scale } from '../src/core/volume/vector.ts'
import {
  emptyLike,
  spacingMm,
  voxelCount,
  withVoxels,
  type Grid,
  type Volume,
  type Voxels,
} from '../src/core/volume/volume.ts'

export const TENFOLD = 'ten times the voxels'

const tenfoldGrid = (grid: Grid): Grid => regrid(grid, scale(spacingMm(grid), 10 ** (-1 / 3)))

/** The same anatomy in ten times the voxels, of the same type. */
export function tenfoldImage<Values extends Voxels>(image: Volume<Values>): Volume<Values> {
  const grid = tenfoldGrid(image)
  const voxels = emptyLike(image.voxels, voxelCount(grid))
  voxels.set(resampleLinear(image, grid).voxels)
  return withVoxels(grid, voxels)
}

export function tenfoldLabels<Values extends Voxels>(labels: Volume<Values>): Volume<Values> {
  return resampleNearest(labels, tenfoldGrid(labels))
}

export function sliceOf<Values extends Voxels>(volume: Volume<Values>, k: number): Volume<Values> {
  return crop(volume, { start: [0, 0, k], end: [volume.dimensions[0], volume.dimensions[1], k + 1] })
}
