import { goldenFraction } from '../numbers.ts'

/** The quantile `fraction` (0 to 1) of ascending values, interpolated linearly. NaN if there are none. */
export function quantile(sorted: ArrayLike<number>, fraction: number): number {
  const position = fraction * (sorted.length - 1)
  const below = Math.floor(position)
  return sorted[below] + (position - below) * (sorted[Math.ceil(position)] - sorted[below])
}

/** Of the finite values. */
export function median(values: ArrayLike<number>): number {
  return quantile(Float64Array.from(values).filter(Number.isFinite).sort(), 0.5)
}

/** The finite values, inside `mask` if there is one, among about `size` evenly scattered voxels, in ascending order. */
export function sortedSample(voxels: ArrayLike<number>, mask?: ArrayLike<number>, size = 100_000): Float32Array {
  const count = Math.min(size, voxels.length)
  const step = voxels.length / count
  const sample = new Float32Array(count)
  let kept = 0
  for (let n = 0; n < count; n++) {
    const offset = Math.floor((n + goldenFraction(n)) * step)
    if (Number.isFinite(voxels[offset]) && (!mask || mask[offset] !== 0)) sample[kept++] = voxels[offset]
  }
  return sample.subarray(0, kept).sort()
}
