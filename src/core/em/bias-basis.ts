import { perAxis, type Vec3 } from '../volume/vector.ts'
import { spacingMm, type Grid } from '../volume/volume.ts'

/**
 * Products of sine waves, scaled so that their sum with standard normal coefficients is close to a Gaussian random
 * field of unit variance with covariance exp(-r^2 / 2 scale^2) (Solin and Sarkka's reduced-rank form).
 */
export interface BiasBasis {
  /** The waves along each axis. */
  counts: Vec3
  /** The products that are kept, as a wave number per axis. */
  terms: Vec3[]
  wave(axis: number, number: number, voxelIndex: number): number
}

/** In units of the scale: how far the waves' fixed ends lie outside the grid, and the highest angular frequency. */
const MARGIN = 1.5
const HIGHEST_FREQUENCY = 3.8
const MOST_TERMS = 160

export function biasBasis(grid: Grid, scaleMm: number): BiasBasis {
  const steps = spacingMm(grid).map((stepMm) => stepMm / scaleMm)
  const lengths = perAxis((axis) => (grid.dimensions[axis] - 1) * steps[axis] + 2 * MARGIN)
  const frequency = (axis: number, number: number): number =>
    grid.dimensions[axis] === 1 ? 0 : ((number + 1) * Math.PI) / lengths[axis]
  const most = perAxis((axis) =>
    grid.dimensions[axis] === 1 ? 1 : Math.min(16, Math.floor(HIGHEST_FREQUENCY / frequency(axis, 0))),
  )
  const pitch = (term: Vec3): number => Math.hypot(...term.map((number, axis) => frequency(axis, number)))
  const terms = Array.from({ length: most[0] * most[1] * most[2] }, (_, n): Vec3 => [
    n % most[0],
    Math.floor(n / most[0]) % most[1],
    Math.floor(n / most[0] / most[1]),
  ])
    .filter((term) => pitch(term) <= HIGHEST_FREQUENCY)
    .sort((a, b) => pitch(a) - pitch(b))
    .slice(0, MOST_TERMS)
  return {
    counts: perAxis((axis) => 1 + Math.max(...terms.map((term) => term[axis]))),
    terms,
    wave(axis, number, voxelIndex) {
      const omega = frequency(axis, number)
      if (omega === 0) return 1
      const power = Math.sqrt(2 * Math.PI) * Math.exp(-0.5 * omega ** 2)
      return Math.sqrt((2 * power) / lengths[axis]) * Math.sin(omega * (voxelIndex * steps[axis] + MARGIN))
    },
  }
}
