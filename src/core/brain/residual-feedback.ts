import { invertCovariance } from '../algebra/cholesky.ts'
import type { Compute } from '../compute/compute.ts'
import type { EmFit } from '../em/fit.ts'
import type { LogOdds } from '../em/priors.ts'
import { resize } from '../filters/resize.ts'
import type { Geometry } from './geometry.ts'
import { BOX_REACH } from './surface.ts'
import { CSF, GREY, WHITE } from './tissues.ts'

/**
 * An MRF wears thin structures down, which leaves a residual r = x - sum_k W_k mu_k that is not noise. Adding its local
 * mean back to the image restores them (Tukey's twicing), and with one covariance that is the same as adding
 * (mu_k - mu_grey)' Sigma^-1 r to the log odds. `logOdds` lie on the grid of the geometry, and are changed in place.
 */
export function feedBackResidual(
  compute: Compute,
  fit: EmFit,
  { inside, csf, white }: Geometry,
  logOdds: LogOdds,
  weight: number,
): void {
  const grey = fit.classes[GREY]
  const { precision } = invertCovariance(grey.covariance)
  const gaps = fit.classes.map(({ mean }) => mean.map((value, a) => value - grey.mean[a]))
  for (const [a, row] of precision.entries()) {
    compute.scratch(() => {
      const { voxels } = resize(compute, fit.corrected(a), inside, BOX_REACH)
      for (const k of [CSF, WHITE]) {
        const factor = weight * row.reduce((sum, value, b) => sum + value * gaps[k][b], 0)
        const target = logOdds[k]!.voxels
        for (let at = 0; at < voxels.length; at++) {
          const explained =
            grey.mean[a] * inside.voxels[at] + gaps[CSF][a] * csf.voxels[at] + gaps[WHITE][a] * white.voxels[at]
          target[at] += factor * (voxels[at] - explained) || 0
        }
      }
    })
  }
}
