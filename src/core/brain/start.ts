import { matrixOf } from '../algebra/cholesky.ts'
import type { TissueClass } from '../em/classes.ts'
import { otsuThresholds } from '../filters/otsu.ts'
import { transformPoint } from '../volume/affine.ts'
import { indexMap, sampleLinear } from '../volume/resample.ts'
import { quantile } from '../volume/statistics.ts'
import { indexOfOffset, type Grid, type Volume } from '../volume/volume.ts'
import type { BrainParameters } from './parameters.ts'
import { sortedValues } from './samples.ts'
import { findShading, gainAt } from './shading.ts'
import type { Surface } from './surface.ts'
import { GREY, WHITE, type Contrast } from './tissues.ts'

/** The percentiles of a brain's intensities between which CSF, grey and white matter usually lie. */
const USUAL_BANDS: Record<Contrast, number[][]> = {
  t1: [
    [0, 0.08],
    [0.3, 0.6],
    [0.72, 0.98],
  ],
  t2: [
    [0.92, 1],
    [0.42, 0.7],
    [0.03, 0.3],
  ],
  pd: [
    [0.92, 1],
    [0.42, 0.7],
    [0.05, 0.3],
  ],
  flair: [
    [0, 0.08],
    [0.72, 0.98],
    [0.35, 0.62],
  ],
}
const OUTER_LAYER = 0.35
/** The median moves between grey and white matter from place to place. */
const MEDIAN_DEVIATION = 0.1
const SHADING_SAMPLES = 800
const LAYER_SAMPLES = 4000
const K_MEANS_ROUNDS = 30

export interface Layers {
  outer: number[]
  inner: number[]
}

/** Samples split by depth. The outer layer of a brain holds cortex and CSF, but hardly any white matter. */
export function layersOf(grid: Grid, samples: readonly number[], { depthMm }: Surface): Layers {
  const offsets = samples.slice(0, LAYER_SAMPLES)
  const toCoarse = indexMap(grid, depthMm)
  const depths = offsets.map((offset) =>
    sampleLinear(depthMm, ...transformPoint(toCoarse, indexOfOffset(grid, offset)), 0),
  )
  const outerMm = quantile(new Float32Array(depths).sort(), OUTER_LAYER)
  return {
    outer: offsets.filter((_, n) => depths[n] < outerMm),
    inner: offsets.filter((_, n) => !(depths[n] < outerMm)),
  }
}

/**
 * By anatomy. White matter lies deepest, so on T1 the bright band has the fewest voxels in the outer layer. Otherwise the
 * longer tail of the inner intensities is CSF: bright on T2 and PD, dark on FLAIR.
 */
export function detectContrast(image: Volume, layers: Layers): Contrast {
  const shading = findShading(image, layers.inner.slice(0, SHADING_SAMPLES), 0.5, MEDIAN_DEVIATION)
  const [outer, inner] = [layers.outer, layers.inner].map((offsets) =>
    new Float32Array(offsets.map((at) => image.voxels[at] / (shading ? gainAt(image, shading, at) : 1))).sort(),
  )
  const sorted = new Float32Array([...outer, ...inner]).sort()
  const outerShare = (contrast: Contrast): number => {
    const [low, high] = USUAL_BANDS[contrast][WHITE].map((fraction) => quantile(sorted, fraction))
    const inBand = (values: Float32Array): number => values.filter((value) => value >= low && value <= high).length
    return inBand(outer) / inBand(sorted)
  }
  if (outerShare('t1') <= Math.min(outerShare('t2'), outerShare('flair'))) return 't1'
  return quantile(inner, 0.97) + quantile(inner, 0.03) > 2 * quantile(inner, 0.5) ? 't2' : 'flair'
}

/** CSF, grey and white matter, from sample voxels grouped by the first channel. */
export function startingClasses(
  channels: readonly ArrayLike<number>[],
  offsets: readonly number[],
  contrast: Contrast,
  start: BrainParameters['start'],
): TissueClass[] {
  const sorted = sortedValues(channels[0], offsets)
  const bands = USUAL_BANDS[contrast]
  const between = (low: number, high: number): number[] =>
    offsets.filter((at) => channels[0][at] >= low && channels[0][at] <= high)
  let groups = bands.map(([low, high]) => between(quantile(sorted, low), quantile(sorted, high)))
  if (start === 'otsu') {
    const edges = [-Infinity, ...otsuThresholds(sorted), Infinity]
    const ranks = bands.map(([low]) => bands.filter(([other]) => other < low).length)
    groups = ranks.map((rank) => between(edges[rank], edges[rank + 1]))
  }
  if (start === 'kmeans') groups = kMeans(channels, offsets, groups)
  const means = groups.map((group) => channels.map((channel) => meanOf(channel, group)))
  // A tissue's spread is about a quarter of the whole brain's, but must leave grey and white matter apart.
  const sigmas = channels.map((channel) => Math.sqrt(varianceOf(channel, offsets)) / 4)
  sigmas[0] = Math.min(sigmas[0], 0.4 * Math.abs(means[GREY][0] - means[WHITE][0]))
  return means.map((mean) => ({
    weight: 1 / 3,
    mean,
    covariance: matrixOf(mean.length, (a, b) => (a === b ? sigmas[a] ** 2 : 0)),
  }))
}

function meanOf(channel: ArrayLike<number>, offsets: readonly number[]): number {
  return offsets.reduce((sum, at) => sum + channel[at], 0) / offsets.length
}

function varianceOf(channel: ArrayLike<number>, offsets: readonly number[]): number {
  const mean = meanOf(channel, offsets)
  return offsets.reduce((sum, at) => sum + (channel[at] - mean) ** 2, 0) / offsets.length
}

/** Lloyd's iteration, with every channel scaled to unit variance. */
function kMeans(channels: readonly ArrayLike<number>[], offsets: readonly number[], groups: number[][]): number[][] {
  const variances = channels.map((channel) => varianceOf(channel, offsets))
  for (let round = 0; round < K_MEANS_ROUNDS; round++) {
    const means = groups.map((group) => channels.map((channel) => meanOf(channel, group)))
    const next = groups.map((): number[] => [])
    for (const at of offsets) {
      const distances = means.map((mean) =>
        mean.reduce((sum, value, a) => sum + (channels[a][at] - value) ** 2 / variances[a], 0),
      )
      next[distances.indexOf(Math.min(...distances))].push(at)
    }
    if (next.some((group) => group.length === 0) || next.every((group, k) => group.length === groups[k].length)) break
    groups = next
  }
  return groups
}
