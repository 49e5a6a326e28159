import { defineLoop } from '../compute/task.ts'
import type { Volume } from '../volume/volume.ts'

/** From -1 to 1 across the grid. */
export const scaled = (index: number, length: number): number => (2 * index + 1) / length - 1

interface Shaded {
  source: Volume<Float32Array>
  target: Float32Array
  /** The log gain's coefficients of 1, y, z, yy, zz, yz, x, xy, xz and xx. */
  c: readonly number[]
}

export const shadeRows = defineLoop('brain/shade', 512, ({ source, target, c }: Shaded, firstRow, endRow) => {
  const { voxels } = source
  const [nx, ny, nz] = source.dimensions
  const [first, step] = [scaled(0, nx), 2 / nx]
  // Along a row the logarithm is a parabola, so that the gain's ratio from voxel to voxel changes by a constant factor.
  const bend = Math.exp(2 * c[9] * step * step)
  for (let row = firstRow; row < endRow; row++) {
    const y = scaled(row % ny, ny)
    const z = scaled(Math.floor(row / ny), nz)
    const slope = c[6] + c[7] * y + c[8] * z
    let gain = Math.exp(
      c[0] + y * (c[1] + c[3] * y + c[5] * z) + z * (c[2] + c[4] * z) + first * (slope + c[9] * first),
    )
    let ratio = Math.exp(step * (slope + c[9] * (2 * first + step)))
    for (let at = row * nx; at < (row + 1) * nx; at++, gain *= ratio, ratio *= bend) target[at] = voxels[at] * gain
  }
})
