import { invertCovariance } from '../algebra/cholesky.ts'
import type { Compute } from '../compute/compute.ts'
import type { TissueClass } from '../em/classes.ts'
import type { LogOdds } from '../em/priors.ts'
import { ramp } from '../numbers.ts'
import { shiftBoundaries, type Boundary } from './geometric-prior.tasks.ts'
import type { BrainModel } from './model.ts'
import type { Primitives } from './shift-tables.ts'
import { CSF, GREY, WHITE } from './tissues.ts'

/** Tissue spreads, in units of the grey-white contrast, up to which the prior has no weight and from which it has all. */
const SPREAD_RANGE = [0.12, 0.18] as const

/**
 * How far geometry may overrule intensity, from 0 to 1. Noise is the MRF's business; the prior is for the spread that
 * is left without it, which comes from a tissue being brighter in one place than another.
 */
export function priorWeight(classes: readonly TissueClass[], noise: number): number {
  const contrast = Math.abs(classes[WHITE].mean[0] - classes[GREY].mean[0])
  const spread = Math.sqrt(Math.max(0, classes[GREY].covariance[0][0] - noise ** 2)) / contrast
  return ramp(spread, ...SPREAD_RANGE)
}

/** The squared Mahalanobis distance between a class and grey matter: the log odds that shift their boundary by the whole gap. */
function separation(classes: readonly TissueClass[], k: number): number {
  const gap = classes[k].mean.map((value, a) => value - classes[GREY].mean[a])
  const { precision } = invertCovariance(classes[GREY].covariance)
  return precision.reduce((sum, row, a) => sum + row.reduce((inner, value, b) => inner + gap[a] * value * gap[b], 0), 0)
}

/** Adds ln P(k | g) / P(grey | g) to `logOdds`, wherever `reach` is above zero. */
export function addGeometricLogOdds(
  compute: Compute,
  shifts: BrainModel['shifts'],
  primitives: Primitives,
  reach: Float32Array,
  classes: readonly TissueClass[],
  weight: number,
  logOdds: LogOdds,
): void {
  const boundary = (k: number, table: Float32Array): Boundary => ({
    table: compute.copy(Float32Array, table),
    scale: weight * separation(classes, k),
    logOdds: logOdds[k]!.voxels,
  })
  compute.loop(shiftBoundaries, reach.length, {
    primitives,
    reach,
    csf: boundary(CSF, shifts.csf),
    white: boundary(WHITE, shifts.white),
  })
}
