import { AXES } from '../volume/vector.ts'
import { spacingMm, strides, voxelCount, type Grid, type Volume } from '../volume/volume.ts'

/** The side of the cube, or in a picture the square, that is as large as a voxel. */
export function meanSpacingMm(grid: Grid): number {
  const sides = spacingMm(grid).filter((_, axis) => grid.dimensions[axis] > 1)
  return sides.reduce((product, side) => product * side, 1) ** (1 / sides.length)
}

/** The finest step at which a grid has no more than `voxels`. */
export function stepWithinMm(grid: Grid, voxels: number): number {
  const rank = grid.dimensions.filter((length) => length > 1).length
  return meanSpacingMm(grid) * Math.max(1, voxelCount(grid) / voxels) ** (1 / rank)
}

/** The radius of the ball or disc that has the labels' ratio of surface to volume. NaN with no labels. */
export function typicalRadiusMm(labels: Volume): number {
  const { voxels } = labels
  const axes = AXES.filter((axis) => labels.dimensions[axis] > 1)
  const steps = axes.map((axis) => strides(labels)[axis])
  const faceWeights = axes.map((axis) => 1 / spacingMm(labels)[axis])
  let [volume, surface] = [0, 0]
  for (let offset = 0; offset < voxels.length; offset++) {
    if (voxels[offset] === 0) continue
    volume++
    for (let axis = 0; axis < steps.length; axis++) {
      if (voxels[offset + steps[axis]] !== voxels[offset]) surface += 2 * faceWeights[axis]
    }
  }
  // Counting faces makes a ball's surface 6 pi r^2, and a disc's outline 8 r.
  return ((axes.length === 3 ? 4.5 : 8 / Math.PI) * volume) / surface
}
