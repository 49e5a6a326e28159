import { invertCovariance } from '../algebra/cholesky.ts'
import type { TissueClass } from '../em/classes.ts'
import { clamp, ramp } from '../numbers.ts'
import { withVoxels, type Volume } from '../volume/volume.ts'
import type { BrainModel } from './model.ts'
import { ACTIVE_COUNT, tableReader, type Primitives } from './shift-tables.ts'
import { CSF, GREY, WHITE } from './tissues.ts'

/** Tissue spreads, in units of the grey-white contrast, up to which the prior has no weight and from which it has all. */
const SPREAD_RANGE = [0.12, 0.18] as const
/** Keeps a class that intensity all but rules out from winning by geometry alone. */
const MOST_LOG_ODDS = 25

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

/** ln P(k | g) / P(grey | g) for CSF, grey and white matter, wherever `reach` is above zero. */
export function geometricLogOdds(
  shifts: BrainModel['shifts'],
  primitives: Primitives,
  reach: Volume<Float32Array>,
  classes: readonly TissueClass[],
  weight: number,
): [Volume<Float32Array>, undefined, Volume<Float32Array>] {
  const [entries, weights] = [new Int32Array(ACTIVE_COUNT), new Float64Array(ACTIVE_COUNT)]
  const read = tableReader(primitives, entries, weights)
  const [csf, white] = [0, 1].map(() => new Float32Array(reach.voxels.length))
  const [csfScale, whiteScale] = [CSF, WHITE].map((k) => weight * separation(classes, k))
  for (let voxel = 0; weight > 0 && voxel < csf.length; voxel++) {
    if (reach.voxels[voxel] === 0) continue
    read(voxel)
    let towardsCsf = 0
    let towardsWhite = 0
    for (let n = 0; n < ACTIVE_COUNT; n++) {
      towardsCsf += weights[n] * shifts.csf[entries[n]]
      towardsWhite += weights[n] * shifts.white[entries[n]]
    }
    csf[voxel] = clamp(csfScale * towardsCsf, -MOST_LOG_ODDS, MOST_LOG_ODDS)
    white[voxel] = clamp(whiteScale * towardsWhite, -MOST_LOG_ODDS, MOST_LOG_ODDS)
  }
  return [withVoxels(reach, csf), undefined, withVoxels(reach, white)]
}
