import { encode } from 'fast-png'
import { canonicalGrid } from '../../core/volume/orientation.ts'
import { indexMap, sampleLinear } from '../../core/volume/resample.ts'
import { quantile, sortedSample } from '../../core/volume/statistics.ts'
import { transformPoint } from '../../core/volume/affine.ts'
import { AXES, perAxis } from '../../core/volume/vector.ts'
import { spacingMm, type Volume } from '../../core/volume/volume.ts'
import type { Scan } from '../../formats/scan.ts'

const SIZE = 256

export interface Window {
  lower: number
  upper: number
}

/** A window that a few extreme voxels cannot spoil. */
export function defaultWindow({ voxels }: Volume): Window {
  const sorted = sortedSample(voxels)
  const lower = quantile(sorted, 0.005) || 0
  const upper = [quantile(sorted, 0.998), quantile(sorted, 1)].find((value) => value > lower) ?? lower + 1
  return { lower, upper }
}

/** A PNG of the middle slice as it was acquired, in true proportions, and turned as a radiologist expects. */
export function thumbnailOf({ volume, invertedDisplay }: Scan, { lower, upper }: Window): Uint8Array {
  const grid = canonicalGrid(volume)
  const toVolume = indexMap(grid, volume)
  const spacing = spacingMm(grid)
  const normal = AXES.find((axis) => Math.abs(toVolume.axes[axis][2]) > 0.5)!
  const [across, down] = AXES.filter((axis) => axis !== normal)
  const stepMm = Math.max(...[across, down].map((axis) => grid.dimensions[axis] * spacing[axis])) / SIZE
  const data = new Uint8ClampedArray(SIZE * SIZE)
  for (let pixel = 0; pixel < data.length; pixel++) {
    const offsetMm = [0, 0, 0]
    offsetMm[across] = ((pixel % SIZE) + 0.5 - SIZE / 2) * stepMm
    // The third axis runs towards the head, which is shown on top.
    offsetMm[down] = (Math.floor(pixel / SIZE) + 0.5 - SIZE / 2) * stepMm * (down === 2 ? -1 : 1)
    const index = perAxis((axis) => (grid.dimensions[axis] - 1) / 2 + offsetMm[axis] / spacing[axis])
    const grey = (sampleLinear(volume, ...transformPoint(toVolume, index), NaN) - lower) / (upper - lower)
    data[pixel] = 255 * (invertedDisplay ? 1 - grey : grey)
  }
  return encode({ width: SIZE, height: SIZE, data, channels: 1 })
}
