import type { Compute } from '../../compute/compute.ts'
import { goldenFraction } from '../../numbers.ts'
import { boundsOf, transformPoints } from '../../shape/points.ts'
import { invert } from '../../volume/affine.ts'
import { quantile } from '../../volume/statistics.ts'
import { add, scale } from '../../volume/vector.ts'
import { withVoxels, type Grid, type Volume } from '../../volume/volume.ts'
import { sortedValues } from '../samples.ts'
import { applyShading, findShading } from '../shading.ts'

/** A head without its coil's shading. */
export interface Unshaded {
  image: Volume<Float32Array>
  /** The median of the brain. */
  level: number
  /** That of the darker of its two tissues, which is white matter on T2. */
  tissueLevel: number
}

/** The shading is that of this quantile, whose logarithm varies by the second through anatomy alone. */
const [SHADING_QUANTILE, ANATOMICAL_DEVIATION] = [0.6, 0.08]
/** Of the way from the middle to the outline: the ventricles, however large, lie mostly within the first. */
const [SHELL_START, SHELL_END] = [0.6, 0.92]
/** Against the level: what is darker is fluid or bone, and tells nothing of the shading. */
const DARKEST = 0.3

/** Takes out the shading that the inside of the brain's `outline`, a list of points, shows. */
export function unshade(compute: Compute, image: Volume<Float32Array>, outline: Float32Array): Unshaded {
  const shell = offsetsWithin(image, outline, SHELL_START)
  const least = DARKEST * quantile(sortedValues(image.voxels, shell), 0.5)
  const tissue = offsetsWithin(image, outline, 0).filter((at) => image.voxels[at] > least)
  const shading = findShading(image, tissue, SHADING_QUANTILE, ANATOMICAL_DEVIATION)
  const flat = shading ? withVoxels(image, compute.reserve(Float32Array, image.voxels.length)) : image
  if (shading) applyShading(compute, image, shading, -1, flat.voxels)
  return withLevels(flat, shell)
}

/** The levels are those of the voxels at the offsets `brain`. */
export function withLevels(image: Volume<Float32Array>, brain: readonly number[]): Unshaded {
  const sorted = sortedValues(image.voxels, brain)
  const level = quantile(sorted, 0.5)
  // With much CSF the lower quantile is not tissue.
  return { image, level, tissueLevel: Math.max(quantile(sorted, 0.3), 0.7 * level) }
}

/** A voxel on the way from the middle to each point, spread evenly by volume. */
function offsetsWithin({ dimensions: [nx, ny, nz], voxelToLps }: Grid, outline: Float32Array, start: number): number[] {
  const points = transformPoints(invert(voxelToLps), outline)
  const { low, high } = boundsOf(points)
  const middle = scale(add(low, high), 0.5)
  const offsets = []
  for (let point = 0; point < points.length / 3; point++) {
    const share = Math.cbrt(start ** 3 + (SHELL_END ** 3 - start ** 3) * goldenFraction(point))
    const [i, j, k] = middle.map((from, axis) => Math.round(from + share * (points[3 * point + axis] - from)))
    if (i >= 0 && j >= 0 && k >= 0 && i < nx && j < ny && k < nz) offsets.push(i + nx * (j + ny * k))
  }
  return offsets
}
