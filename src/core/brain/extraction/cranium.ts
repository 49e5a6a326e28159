import type { Compute } from '../../compute/compute.ts'
import { largestComponent } from '../../filters/components.ts'
import { smooth } from '../../filters/gaussian.ts'
import { watershed } from '../../filters/watershed.ts'
import { invert, transformPoint } from '../../volume/affine.ts'
import { maskOfLabels } from '../../volume/labels.ts'
import { quantile, sortedSample } from '../../volume/statistics.ts'
import { spacingMm, withVoxels, type Mask } from '../../volume/volume.ts'
import type { Head } from './head.ts'
import { findLeaks } from './leaks.ts'
import { localMean } from './local-mean.ts'

const [INSIDE, OUTSIDE] = [1, 2]
/** Around the centre: all is brain within the first, and none beyond the second. */
const CORE_MM = 42
const FURTHEST_MM = 115
const SCALP_MM = 4.5
/** Dims the thin bridges that cross the skull: nerves, veins and dura. */
const BLUR_MM = 1.5
/** Where the scan cuts through the head, the flood from outside starts below brain but above bone, so as to take neck and scalp. */
const BEYOND_HEIGHT = 160
/** Of 255, which is the level of the darker tissue. */
const TISSUE_HEIGHT = 230

/** What lies inside the dark layer of CSF and bone that parts the brain from the scalp in every MR contrast. */
export function findCranium(compute: Compute, head: Head): { cranium: Mask; level: number } {
  const { image } = head
  const radiiMm = distancesFromCentre(head)
  const core = new Uint8Array(radiiMm.length)
  for (let at = 0; at < core.length; at++) if (radiiMm[at] < CORE_MM) core[at] = 1
  const sorted = sortedSample(image.voxels, core, 300_000)
  const level = quantile(sorted, 0.5)
  // The darker of the two tissues, which is white matter on T2, unless that quartile is the CSF of large ventricles.
  const tissueLevel = Math.max(quantile(sorted, 0.25), 0.7 * level)
  const heights = new Uint8Array(core.length)
  compute.scratch(() => {
    const bright = new Uint8Array(core.length)
    for (let at = 0; at < bright.length; at++) if (image.voxels[at] > 0.6 * tissueLevel) bright[at] = 1
    const capped = localMean(compute, image, bright, 2 * level)
    const perMean = tissueLevel / quantile(sortedSample(capped, core), 0.5)
    // Fat must count for no more than brain does, nor bone near a coil for as much.
    for (let at = 0; at < capped.length; at++) capped[at] = Math.min(1, image.voxels[at] / (perMean * capped[at])) * 255
    heights.set(smooth(compute, withVoxels(image, capped), BLUR_MM, capped).voxels)
  })
  const seeds = new Uint8Array(core.length)
  for (let at = 0; at < seeds.length; at++) seeds[at] = Number(core[at] > 0 && heights[at] > TISSUE_HEIGHT)
  seeds.set(largestComponent(withVoxels(image, seeds)).voxels)
  for (let at = 0; at < seeds.length; at++) {
    if (head.depthMm[at] <= SCALP_MM || radiiMm[at] > FURTHEST_MM) seeds[at] = OUTSIDE
    if (head.depthMm[at] === 0) heights[at] = BEYOND_HEIGHT
  }
  const flood = (): Mask => maskOfLabels(watershed(withVoxels(image, heights), seeds), [INSIDE])
  const cranium = flood()
  const found = findLeaks(compute, cranium, (at) => heights[at] > TISSUE_HEIGHT)
  if (!found) return { cranium, level }
  for (let at = 0; at < seeds.length; at++) if (found.solid.voxels[at]) seeds[at] = INSIDE
  for (const at of found.leaks) seeds[at] = OUTSIDE
  return { cranium: flood(), level }
}

function distancesFromCentre({ image, centreLps }: Head): Float32Array {
  const [nx, ny, nz] = image.dimensions
  const [dx, dy, dz] = spacingMm(image)
  const [x, y, z] = transformPoint(invert(image.voxelToLps), centreLps)
  const radiiMm = new Float32Array(image.voxels.length)
  for (let k = 0, at = 0; k < nz; k++) {
    for (let j = 0; j < ny; j++) {
      const rest = ((j - y) * dy) ** 2 + ((k - z) * dz) ** 2
      for (let i = 0; i < nx; i++) radiiMm[at++] = Math.sqrt(((i - x) * dx) ** 2 + rest)
    }
  }
  return radiiMm
}
