import { invertCovariance } from '../algebra/cholesky.ts'
import type { Compute } from '../compute/compute.ts'
import type { EmFit } from '../em/fit.ts'
import type { LogOdds } from '../em/priors.ts'
import { BOX_REACH } from './surface.ts'
import type { TissueShares } from './tissue-shares.ts'
import { CSF, GREY, WHITE } from './tissues.ts'

/**
 * An MRF wears thin structures down, which leaves a residual r = x - sum_k W_k mu_k that is not noise. Adding its local
 * mean back to the image restores them (Tukey's twicing), and with one covariance that is the same as adding
 * (mu_k - mu_grey)' Sigma^-1 r to the log odds. `logOdds` lie on the grid of the shares, and are changed in place.
 */
export function feedBackResidual(
  compute: Compute,
  fit: EmFit,
  { inside, csf, white }: TissueShares,
  logOdds: LogOdds,
  weight: number,
): void {
  const grey = fit.classes[GREY]
  const { precision } = invertCovariance(grey.covariance)
  const gaps = fit.classes.map(({ mean }) => mean.map((value, a) => value - grey.mean[a]))
  for (const [a, row] of precision.entries()) {
    compute.scratch(() => {
      const { voxels } = fit.corrected(a, inside, BOX_REACH)
      const [toCsf, toWhite] = [CSF, WHITE].map(
        (k) => weight * row.reduce((sum, value, b) => sum + value * gaps[k][b], 0),
      )
      const [level, csfGap, whiteGap] = [grey.mean[a], gaps[CSF][a], gaps[WHITE][a]]
      const [csfOdds, whiteOdds] = [logOdds[CSF]!.voxels, logOdds[WHITE]!.voxels]
      for (let at = 0; at < voxels.length; at++) {
        if (inside.voxels[at] === 0) continue
        const residual = voxels[at] - level * inside.voxels[at] - csfGap * csf.voxels[at] - whiteGap * white.voxels[at]
        if (!Number.isFinite(residual)) continue
        csfOdds[at] += toCsf * residual
        whiteOdds[at] += toWhite * residual
      }
    })
  }
}
