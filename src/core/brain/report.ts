import type { TissueClass } from '../em/classes.ts'
import { quantile } from '../volume/statistics.ts'
import type { Convergence } from './methods/method.ts'
import type { Contrast } from './tissues.ts'

/** The `details` of a brain's run.json. Lists are in the order of the labels. */
export interface BrainDetails {
  contrast: Contrast
  mask: 'given' | 'extracted' | 'stripped'
  classes: readonly TissueClass[]
  /** Each tissue's fractions or probabilities, added up. */
  fractionVolumesMl: number[]
  convergence: Convergence
  histogram: Histogram
  noise: number
  priorWeight?: number
  likeness?: number
}

/** Of the first channel after bias correction. */
export interface Histogram {
  first: number
  binWidth: number
  /** Per label and bin, the share of all sampled voxels. */
  shares: number[][]
}

const BIN_COUNT = 64

/** `classes` counts from 0. */
export function histogramOf(values: readonly number[], classes: readonly number[], classCount: number): Histogram {
  const sorted = new Float32Array(values).sort()
  const first = quantile(sorted, 0.001)
  const binWidth = (quantile(sorted, 0.999) - first) / (BIN_COUNT - 4)
  const counts = Array.from({ length: classCount }, () => new Uint32Array(BIN_COUNT))
  for (const [n, value] of values.entries()) counts[classes[n]][Math.floor((value - first) / binWidth)]++
  return {
    first,
    binWidth,
    shares: counts.map((bins) => Array.from(bins, (count) => Number((count / values.length).toPrecision(3)))),
  }
}
