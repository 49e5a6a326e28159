import type { Compute } from '../compute/compute.ts'
import { InputError } from '../errors.ts'
import { reindex, reindexAsFloats } from '../filters/reindex.ts'
import { boundingBox, gridOfBox, growBox } from '../volume/box.ts'
import { canonicalGrid } from '../volume/orientation.ts'
import { quantile } from '../volume/statistics.ts'
import { gridOf, withVoxels, type Mask, type Volume } from '../volume/volume.ts'
import type { BrainParameters } from './parameters.ts'
import { estimateNoise, sampleOffsets, sortedValues } from './samples.ts'
import { applyShading, findShading, type Shading } from './shading.ts'
import { detectContrast, layersOf, type Layers } from './start.ts'
import { findSurface, type Surface } from './surface.ts'
import type { Contrast } from './tissues.ts'

/** A scan cut to its mask and turned to one storage order, so that no result depends on how the file was stored. */
export interface PreparedBrain {
  mask: Mask
  channels: Float32Array[]
  /** What was added to the first channel to give it a natural zero. */
  offset: number
  /** Random voxels of the mask, for statistics. */
  samples: number[]
  layers: Layers
  surface: Surface
  contrast: Contrast
  noise: number
}

/** Leaves room outside the mask, so that its surface can be told from the edge of the scan. */
const MARGIN_MM = 4
const LEAST_SAMPLES = 100
/** The quantile of the inner brain's intensities that lies in white matter, in the cerebellum too. */
const WHITE_QUANTILES = { t1: 0.92, t2: 0.1, pd: 0.1, flair: 0.5 }
const WHITE_DEVIATION = 0.045

/** The channels and the mask, of 0 and 1, lie on one grid. */
export function prepareBrain(
  compute: Compute,
  images: readonly Volume[],
  wholeMask: Mask,
  asked: BrainParameters['contrast'],
): PreparedBrain {
  const grid = canonicalGrid(gridOfBox(wholeMask, growBox(boundingBox(wholeMask)!, wholeMask, MARGIN_MM)))
  const mask = reindex(compute, wholeMask, { ...gridOf(wholeMask), ...grid })
  const channels = images.map(({ voxels }) => reindexAsFloats(compute, withVoxels(wholeMask, voxels), grid).voxels)
  const samples = sampleOffsets(mask, channels)
  if (samples.length < LEAST_SAMPLES)
    throw new InputError('inside the mask the image holds hardly any numbers (they are NaN or infinite)')
  const [offset] = channels.map((channel, index) => giveNaturalZero(channel, samples, index))
  const surface = findSurface(compute, mask)
  const layers = layersOf(mask, samples, surface)
  const contrast = asked === 'auto' ? detectContrast(withVoxels(mask, channels[0]), layers) : asked
  return {
    mask,
    channels,
    offset,
    samples,
    layers,
    surface,
    contrast,
    noise: estimateNoise(mask, channels[0], samples),
  }
}

/** The brain with a strong coil's shading taken out of every channel, if it has any. */
export function withoutShading(
  compute: Compute,
  brain: PreparedBrain,
): { brain: PreparedBrain; shading: Shading } | undefined {
  const shading = findShading(
    withVoxels(brain.mask, brain.channels[0]),
    brain.layers.inner,
    WHITE_QUANTILES[brain.contrast],
    WHITE_DEVIATION,
  )
  if (!shading) return undefined
  const channels = brain.channels.map((channel) => {
    const flat = compute.reserve(Float32Array, channel.length)
    applyShading(compute, withVoxels(brain.mask, channel), shading, -1, flat)
    return flat
  })
  return { brain: { ...brain, channels }, shading }
}

/** A bias field multiplies, which means nothing in z-scores: such a channel is raised until its darkest tissue is just above zero. */
function giveNaturalZero(channel: Float32Array, samples: readonly number[], index: number): number {
  const sorted = sortedValues(channel, samples)
  const [low, high] = [quantile(sorted, 0.01), quantile(sorted, 0.99)]
  if (low === high)
    throw new InputError(`${index === 0 ? 'the image' : `channel ${index + 1}`} has the same value all over the brain`)
  if (quantile(sorted, 0.1) >= 0) return 0
  const offset = 0.2 * (high - low) - low
  for (let at = 0; at < channel.length; at++) channel[at] += offset
  return offset
}
