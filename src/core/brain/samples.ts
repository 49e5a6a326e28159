import { mean } from '../numbers.ts'
import { seededRandom } from '../random.ts'
import { AXES } from '../volume/vector.ts'
import { spacingMm, strides, type Mask } from '../volume/volume.ts'

/** The offsets of up to `count` random voxels of a mask at which every channel is finite. */
export function sampleOffsets(mask: Mask, channels: readonly ArrayLike<number>[], count = 12_000): number[] {
  const random = seededRandom(1)
  const offsets: number[] = []
  for (let tries = 0; tries < 40 * count && offsets.length < count; tries++) {
    const offset = Math.floor(random() * mask.voxels.length)
    if (mask.voxels[offset] && channels.every((channel) => Number.isFinite(channel[offset]))) offsets.push(offset)
  }
  return offsets
}

export function sortedValues(voxels: ArrayLike<number>, offsets: readonly number[]): Float32Array {
  return new Float32Array(offsets.map((offset) => voxels[offset])).sort()
}

/** The standard deviation of white noise, from the median second difference along the finest axis. */
export function estimateNoise(mask: Mask, voxels: ArrayLike<number>, offsets: readonly number[]): number {
  const spacing = spacingMm(mask)
  const finest = AXES.filter((axis) => mask.dimensions[axis] > 1).reduce((best, axis) =>
    spacing[axis] < spacing[best] - 1e-3 ? axis : best,
  )
  const step = strides(mask)[finest]
  const sizes = new Float32Array(
    offsets.map((at) => Math.abs(voxels[at - step] - 2 * voxels[at] + voxels[at + step])).filter(Number.isFinite),
  ).sort()
  // The mean of the lower 80%, unlike the median, is not tied to whole numbers. It is 0.559 sigma for normal noise.
  const kept = sizes.subarray(0, Math.ceil(0.8 * sizes.length))
  return mean(kept) / (0.559 * Math.sqrt(6)) || 0
}
