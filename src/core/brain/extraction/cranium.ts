import type { Compute } from '../../compute/compute.ts'
import { smooth } from '../../filters/gaussian.ts'
import { watershed } from '../../filters/watershed.ts'
import { crop, padBox, uncrop } from '../../volume/box.ts'
import { maskOfLabels } from '../../volume/labels.ts'
import { quantile, sortedSample } from '../../volume/statistics.ts'
import { strides, withVoxels, type Mask, type Volume } from '../../volume/volume.ts'
import type { Bounds } from './bounds.ts'
import { localMean } from './local-mean.ts'

export interface Cranium extends Bounds {
  mask: Mask
  /** The share of its surface that runs through tissue, where no dark layer was found. */
  cutShare: number
}

const [INSIDE, OUTSIDE] = [1, 2]
const SCALP_MM = 4.5
/** Dims the thin bridges that cross the skull: nerves, veins and dura. */
const BLUR_MM = 1.5
/** Of 255. */
const TISSUE_HEIGHT = 230

/** What lies inside the dark layer of CSF and bone that parts the brain from the scalp in every MR contrast. */
export function findCranium(compute: Compute, bounds: Bounds, depthMm: Float32Array): Cranium {
  const { image, sure, likely, possible } = bounds
  const open = possible.voxels.slice()
  // Where the scalp is too dim to be seen, the skin seems to lie on the brain.
  for (let at = 0; at < open.length; at++) if (depthMm[at] <= SCALP_MM && !likely.voxels[at]) open[at] = 0
  const heights = tissueHeights(compute, bounds)
  const mask = flood(heights, sure, withVoxels(image, open))
  return { ...bounds, mask, cutShare: cutShare(mask, heights.voxels) }
}

function cutShare(mask: Mask, heights: Uint8Array): number {
  const { voxels } = mask
  let [faces, cut] = [0, 0]
  for (const step of strides(mask)) {
    for (let at = step; at < voxels.length; at++) {
      if (voxels[at] === voxels[at - step]) continue
      faces++
      if (Math.min(heights[at], heights[at - step]) > TISSUE_HEIGHT) cut++
    }
  }
  return cut / faces
}

/** 255 for the darker tissue and all that is brighter: fat must count for no more than brain does. */
function tissueHeights(compute: Compute, { image, level, tissueLevel, sure, likely }: Bounds): Volume<Uint8Array> {
  return compute.scratch(() => {
    const bright = new Uint8Array(image.voxels.length)
    for (let at = 0; at < bright.length; at++) if (image.voxels[at] > 0.6 * tissueLevel) bright[at] = likely.voxels[at]
    const capped = localMean(compute, image, bright, 2 * level)
    const perMean = tissueLevel / quantile(sortedSample(capped, sure.voxels), 0.5)
    for (let at = 0; at < capped.length; at++) capped[at] = Math.min(1, image.voxels[at] / (perMean * capped[at])) * 255
    return withVoxels(image, new Uint8Array(smooth(compute, withVoxels(image, capped), BLUR_MM, capped).voxels))
  })
}

/** What the flood from `sure` takes before that from beyond `open` does. */
function flood(heights: Volume<Uint8Array>, sure: Mask, open: Mask): Mask {
  // The watershed needs seeds on the faces. This border is too low to flood from, as the scan may cut through the brain.
  const box = padBox({ start: [0, 0, 0], end: heights.dimensions }, (axis) => Number(heights.dimensions[axis] > 1))
  const [seeds, unseeded] = [sure, open].map((mask) => crop(mask, box).voxels)
  for (let at = 0; at < seeds.length; at++) seeds[at] = seeds[at] ? INSIDE : unseeded[at] ? 0 : OUTSIDE
  return maskOfLabels(uncrop(watershed(crop(heights, box), seeds), box, heights), [INSIDE])
}
