import type { Compute } from '../../compute/compute.ts'
import { InputError } from '../../errors.ts'
import { smooth } from '../../filters/gaussian.ts'
import { reindex, reindexAsFloats } from '../../filters/reindex.ts'
import { resize } from '../../filters/resize.ts'
import { replaceNonFinite, takeLogarithm } from '../../kernels/edges.wasm.ts'
import { gridOfBox, type Box } from '../../volume/box.ts'
import { canonicalGrid } from '../../volume/orientation.ts'
import { regrid } from '../../volume/resample.ts'
import { quantile, sortedSample } from '../../volume/statistics.ts'
import { perAxis } from '../../volume/vector.ts'
import { spacingMm, voxelCount, withVoxels, type Volume } from '../../volume/volume.ts'

const FINEST_MM = 0.55
/** The width of the blur against noise. Along an axis that is shrunk, a triangle that reaches 1.45 voxels is as wide. */
const [BLUR_MM, TRIANGLE_REACH] = [0.3, 1.45]
/** Added before the logarithm, as a share of bright tissue, so that noise in air and cortex makes no edges. */
const PEDESTAL = 0.12

/** The intensities that stand for no signal and for bright tissue. */
function intensityRange({ voxels }: Volume): [number, number] {
  const sorted = sortedSample(voxels, undefined, 30_000)
  const [dark, bright] = [quantile(sorted, 0.002), quantile(sorted, 0.985)]
  if (!(bright > dark)) throw new InputError('no knee was found: the image is blank')
  return [dark, bright]
}

/**
 * The scan as the bones are sought in it: upright, cut to `box`, no finer than they need, and as the
 * logarithm of intensity, in which an edge is as strong near the coil as far from it. It is in the memory of `compute`.
 */
export function workingImage(compute: Compute, image: Volume, box: Box): Volume<Float32Array> {
  const [dark, bright] = intensityRange(image)
  const filled = gridOfBox(image, box)
  const spacing = spacingMm(filled)
  const coarse = regrid(
    filled,
    perAxis((axis) => Math.max(FINEST_MM, spacing[axis])),
  )
  const grid = canonicalGrid(coarse)
  const result = compute.reserve(Float32Array, voxelCount(grid))
  compute.scratch(() => {
    const { voxels } = reindexAsFloats(compute, image, filled)
    if (image.voxels instanceof Float32Array)
      compute.overArray(replaceNonFinite, voxels.length, { values: voxels, standIn: dark })
    const shrunk = resize(compute, withVoxels(filled, voxels), coarse, TRIANGLE_REACH)
    const blurMm = perAxis((axis) => (coarse.dimensions[axis] < filled.dimensions[axis] ? 0 : BLUR_MM))
    reindex(compute, smooth(compute, shrunk, blurMm, shrunk.voxels), grid, result)
  })
  compute.overArray(takeLogarithm, result.length, { values: result, dark, bright, pedestal: PEDESTAL })
  return withVoxels(grid, result)
}
