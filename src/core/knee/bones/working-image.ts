import type { Compute } from '../../compute/compute.ts'
import { InputError } from '../../errors.ts'
import { smooth } from '../../filters/gaussian.ts'
import { crop, type Box } from '../../volume/box.ts'
import { canonicalGrid } from '../../volume/orientation.ts'
import { regrid, resampleLinear } from '../../volume/resample.ts'
import { quantile, sortedSample } from '../../volume/statistics.ts'
import { perAxis } from '../../volume/vector.ts'
import { spacingMm, withVoxels, type Volume } from '../../volume/volume.ts'

const FINEST_MM = 0.55
/** Added before the logarithm, as a share of bright tissue, so that noise in air and cortex makes no edges. */
const PEDESTAL = 0.12

/** The intensities that stand for no signal and for bright tissue. */
function intensityRange({ voxels }: Volume): [number, number] {
  const sorted = sortedSample(voxels)
  const [dark, bright] = [quantile(sorted, 0.002), quantile(sorted, 0.985)]
  if (!(bright > dark)) throw new InputError('no knee was found: the image is blank')
  return [dark, bright]
}

/**
 * The scan as the bones are sought in it: upright, cut to `box`, no finer than they need, and as the
 * logarithm of intensity, in which an edge is as strong near the coil as far from it.
 */
export function workingImage(compute: Compute, image: Volume, box: Box): Volume<Float32Array> {
  const [dark, bright] = intensityRange(image)
  const filled = crop(image, box)
  const upright = canonicalGrid(filled)
  const grid = regrid(
    upright,
    perAxis((axis) => Math.max(FINEST_MM, spacingMm(upright)[axis])),
  )
  const result = compute.scratch(() => {
    const voxels = compute.copy(Float32Array, filled.voxels)
    if (filled.voxels instanceof Float32Array) {
      for (let i = 0; i < voxels.length; i++) if (!Number.isFinite(voxels[i])) voxels[i] = dark
    }
    return resampleLinear(smooth(compute, withVoxels(filled, voxels), 0.3, voxels), grid)
  })
  const { voxels } = result
  for (let i = 0; i < voxels.length; i++)
    voxels[i] = Math.log(Math.max(0, voxels[i] - dark) / (bright - dark) + PEDESTAL)
  return result
}
