import { cholesky, solveCholesky } from '../algebra/cholesky.ts'
import { mean, ramp } from '../numbers.ts'
import type { Vec3 } from '../volume/vector.ts'
import { indexOfOffset, type Grid, type Volume } from '../volume/volume.ts'

/** The log of a smooth gain, as a quadratic in the voxel's place. */
export type Shading = readonly number[]

const ROUNDS = 12
/** In log intensity: residuals within this are weighted alike, which keeps the iteration stable. */
const LEAST_RESIDUAL = 0.02
/** How far above what anatomy explains the shading counts in full. */
const MARGIN = 0.03

function termsAt({ dimensions }: Grid, [i, j, k]: Vec3): number[] {
  const [x, y, z] = [i, j, k].map((index, axis) => (2 * index + 1) / dimensions[axis] - 1)
  return [1, x, y, z, x * x, y * y, z * z, x * y, x * z, y * z]
}

const combine = (shading: Shading, terms: number[]): number =>
  terms.reduce((sum, term, n) => sum + term * shading[n], 0)

/**
 * The shading of a coil so strong that EM, which starts from a flat field, would take it for tissue; undefined if there
 * is none. It follows the `fraction` quantile of the voxels at `offsets`, by iteratively reweighted least squares.
 * `anatomical` is the standard deviation that this quantile's logarithm has by anatomy alone.
 */
export function findShading(
  image: Volume,
  offsets: readonly number[],
  fraction: number,
  anatomical: number,
): Shading | undefined {
  const positive = offsets.filter((at) => image.voxels[at] > 0)
  const rows = positive.map((at) => termsAt(image, indexOfOffset(image, at)))
  const logs = positive.map((at) => Math.log(image.voxels[at]))
  let shading: number[] | undefined
  for (let round = 0; round < ROUNDS && rows.length > 0; round++) {
    const system = rows[0].map((_, n) => new Float64Array(n + 1))
    const target = new Float64Array(system.length)
    for (const [sample, terms] of rows.entries()) {
      const residual = shading ? logs[sample] - combine(shading, terms) : 0
      const weight = (residual > 0 ? fraction : 1 - fraction) / Math.max(LEAST_RESIDUAL, Math.abs(residual))
      for (let a = 0; a < terms.length; a++) {
        target[a] += weight * terms[a] * logs[sample]
        for (let b = 0; b <= a; b++) system[a][b] += weight * terms[a] * terms[b]
      }
    }
    // A single slice leaves some terms open.
    for (let a = 1; a < system.length; a++) system[a][a] += 1e-4 * system[0][0]
    shading = solveCholesky(cholesky(system), target)
  }
  if (!shading) return undefined
  const values = rows.map((terms) => combine(shading, terms))
  const level = mean(values)
  const deviation = Math.sqrt(mean(values.map((value) => (value - level) ** 2)))
  const share = ramp(deviation, anatomical, anatomical + MARGIN)
  return share > 0 ? shading.with(0, shading[0] - level).map((coefficient) => share * coefficient) : undefined
}

/** Multiplies the voxels by the gain to the power `sign`, in place. */
export function applyShading(volume: Volume<Float32Array>, shading: Shading, sign: 1 | -1): void {
  const {
    voxels,
    dimensions: [nx, ny, nz],
  } = volume
  for (let row = 0; row < ny * nz; row++) {
    // Along a row the logarithm is a parabola, so that the gain's ratio from voxel to voxel changes by a constant factor.
    const [a, b, c] = [0, 1, 2].map(
      (i) => sign * combine(shading, termsAt(volume, [i, row % ny, Math.floor(row / ny)])),
    )
    const bend = Math.exp(a - 2 * b + c)
    for (let i = 0, gain = Math.exp(a), ratio = Math.exp(b - a); i < nx; i++, gain *= ratio, ratio *= bend)
      voxels[row * nx + i] *= gain
  }
}

export function gainAt(grid: Grid, shading: Shading, offset: number): number {
  return Math.exp(combine(shading, termsAt(grid, indexOfOffset(grid, offset))))
}
