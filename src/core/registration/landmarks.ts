import { clamp } from '../numbers.ts'
import { seededRandom } from '../random.ts'
import { transformPoint } from '../volume/affine.ts'
import { sampleLinear } from '../volume/resample.ts'
import { quantile } from '../volume/statistics.ts'
import { perAxis, type Vec3 } from '../volume/vector.ts'
import type { Volume } from '../volume/volume.ts'

/** Scattered points of the fixed volume, with their intensities sorted into bins. */
export interface Landmarks {
  /** x, y and z in LPS millimetres. */
  points: Float32Array
  bins: Uint8Array
  centre: Vec3
}

const BIN_COUNT = 32
const MOST_TRIES_PER_LANDMARK = 50

/** Up to `count` points, off the voxel centres so that no alignment is favoured, at fractional indices that are `wanted`. */
export function pickLandmarks(fixed: Volume, count: number, wanted: (index: Vec3) => boolean): Landmarks {
  const random = seededRandom(1)
  const [nx, ny, nz] = fixed.dimensions
  const points: Vec3[] = []
  const values: number[] = []
  for (let tries = 0; tries < MOST_TRIES_PER_LANDMARK * count && points.length < count; tries++) {
    const index: Vec3 = [random() * (nx - 1), random() * (ny - 1), random() * (nz - 1)]
    const value = wanted(index) ? sampleLinear(fixed, index[0], index[1], index[2], NaN) : NaN
    if (!Number.isFinite(value)) continue
    points.push(transformPoint(fixed.voxelToLps, index))
    values.push(value)
  }
  return {
    points: new Float32Array(points.flat()),
    bins: Uint8Array.from(values, binning(new Float32Array(values).sort())),
    centre: perAxis((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length),
  }
}

/** Even bins between the 1st and 99th percentile of ascending values. */
export function binning(sorted: ArrayLike<number>): (value: number) => number {
  const low = quantile(sorted, 0.01)
  const perBin = (quantile(sorted, 0.99) - low) / BIN_COUNT
  return (value) => clamp(Math.floor((value - low) / perBin) || 0, 0, BIN_COUNT - 1)
}

export interface ConditionalMeans {
  /** NaN for an empty bin. */
  means: Float64Array
  variance: number
  /** Around the bins' means. */
  residualVariance: number
  seen: number
  /** Whether the values tend to rise with the bin. */
  rising: boolean
}

/** The mean of the finite `values` in each bin. */
export function conditionalMeans(bins: ArrayLike<number>, values: ArrayLike<number>): ConditionalMeans {
  const [counts, sums] = [new Float64Array(BIN_COUNT), new Float64Array(BIN_COUNT)]
  let [seen, total, squares] = [0, 0, 0]
  for (let n = 0; n < bins.length; n++) {
    if (!Number.isFinite(values[n])) continue
    counts[bins[n]]++
    sums[bins[n]] += values[n]
    seen++
    total += values[n]
    squares += values[n] ** 2
  }
  const explained = sums.reduce((sum, value, bin) => sum + (counts[bin] && value ** 2 / counts[bin]), 0)
  return {
    means: sums.map((sum, bin) => sum / counts[bin]),
    variance: (squares - total ** 2 / seen) / seen,
    residualVariance: (squares - explained) / seen,
    seen,
    rising: sums.reduce((trend, sum, bin) => trend + bin * (sum - (counts[bin] * total) / seen), 0) > 0,
  }
}
