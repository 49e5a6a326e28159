import { cholesky, solveCholesky } from '../algebra/cholesky.ts'
import type { Compute } from '../compute/compute.ts'
import { applyQuadraticGain } from '../kernels/bias.wasm.ts'
import { mean, ramp } from '../numbers.ts'
import { indexOfOffset, type Grid, type Volume } from '../volume/volume.ts'

/** The log of a smooth gain, as a quadratic in the voxel's place. */
export type Shading = readonly number[]

const ROUNDS = 7
/** In log intensity: residuals within this are weighted alike, which keeps the iteration stable. */
const LEAST_RESIDUAL = 0.02
/** How far above what anatomy explains the shading counts in full. */
const MARGIN = 0.03

const TERM_COUNT = 10

/** From -1 to 1 across the grid. */
const scaled = (index: number, length: number): number => (2 * index + 1) / length - 1

function termsAt(grid: Grid, offset: number): number[] {
  const [i, j, k] = indexOfOffset(grid, offset)
  const [x, y, z] = [scaled(i, grid.dimensions[0]), scaled(j, grid.dimensions[1]), scaled(k, grid.dimensions[2])]
  return [1, y, z, y * y, z * z, y * z, x, x * y, x * z, x * x]
}

function combine(shading: Shading, terms: number[]): number {
  let total = 0
  for (let n = 0; n < TERM_COUNT; n++) total += terms[n] * shading[n]
  return total
}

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
  // A single slice has too little brain to tell shading from anatomy.
  if (image.dimensions.includes(1)) return undefined
  const positive = offsets.filter((at) => image.voxels[at] > 0)
  const rows = positive.map((at) => termsAt(image, at))
  const logs = positive.map((at) => Math.log(image.voxels[at]))
  let shading: number[] | undefined
  for (let round = 0; round < ROUNDS && rows.length > 0; round++) {
    const system = rows[0].map((_, n) => new Float64Array(n + 1))
    const target = new Float64Array(system.length)
    for (let sample = 0; sample < rows.length; sample++) {
      const terms = rows[sample]
      const residual = shading ? logs[sample] - combine(shading, terms) : 0
      const weight = (residual > 0 ? fraction : 1 - fraction) / Math.max(LEAST_RESIDUAL, Math.abs(residual))
      for (let a = 0; a < terms.length; a++) {
        target[a] += weight * terms[a] * logs[sample]
        for (let b = 0; b <= a; b++) system[a][b] += weight * terms[a] * terms[b]
      }
    }
    // A thin slab leaves some terms all but open.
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

/** target = source times the gain to the power `sign`. They may be the same. */
export function applyShading(
  compute: Compute,
  source: Volume<Float32Array>,
  shading: Shading,
  sign: 1 | -1,
  target: Float32Array,
): void {
  const [nx, ny, nz] = source.dimensions
  const c = compute.copy(
    Float32Array,
    shading.map((coefficient) => sign * Math.LOG2E * coefficient),
  )
  compute.run(applyQuadraticGain, nz, { source: source.voxels, target, c, nx, ny, nz })
}

export function gainAt(grid: Grid, shading: Shading, offset: number): number {
  return Math.exp(combine(shading, termsAt(grid, offset)))
}
