import type { Compute } from '../compute/compute.ts'
import { fitEm, potts } from '../em/fit.ts'
import { reindex } from '../filters/reindex.ts'
import { resize } from '../filters/resize.ts'
import { clamp } from '../numbers.ts'
import { maskAbove } from '../volume/labels.ts'
import { withVoxels, type Grid, type Volume } from '../volume/volume.ts'
import type { Belief } from './features.ts'
import { totalOf } from './pass.ts'
import type { PreparedScan } from './scan.ts'

const [LOWEST_THRESHOLD, HIGHEST_THRESHOLD] = [0.25, 0.45]
/** Voxels less likely than this are left out of the mean field, since no smoothing would make them lesion. */
const BAND_PROBABILITY = 0.04
const SWEEPS = 5

/**
 * Half the highest local mean probability. A forest is less sure of a scan that is unlike its training cases, and the
 * outline then lies at half height; the floor keeps a scan with no lesion empty.
 */
export function automaticThreshold(compute: Compute, scan: PreparedScan, { level, planes }: Belief): number {
  const lesion = withVoxels(planes[0], totalOf(planes.map(({ voxels }) => voxels)))
  const peak = compute.scratch(() =>
    resize(compute, lesion, scan.grids[level + 1]).voxels.reduce((a, b) => Math.max(a, b)),
  )
  return Math.round(100 * clamp(peak / 2, LOWEST_THRESHOLD, HIGHEST_THRESHOLD)) / 100
}

/**
 * W_ik ~ p_ik exp(beta sum_j W_jk), in place. The background's odds are scaled meanwhile so that `threshold` is the
 * even point: the field then smooths the outline, and neither grows nor shrinks it.
 */
export function smoothByMeanField(compute: Compute, { planes }: Belief, beta: number, threshold: number): void {
  const odds = threshold / (1 - threshold)
  compute.scratch(() => {
    const lesion = totalOf(planes.map(({ voxels }) => voxels))
    const mask = maskAbove(withVoxels(planes[0], lesion), BAND_PROBABILITY)
    const band = mask.voxels
    const background = compute.allocate(Float32Array, band.length)
    for (let offset = 0; offset < band.length; offset++) {
      if (band[offset] !== 0) background[offset] = odds * Math.max(0, 1 - lesion[offset])
    }
    const prior = [background, ...planes.map(({ voxels }) => voxels)]
    const classes = prior.map(() => ({ weight: 1, mean: [], covariance: [] }))
    const interaction = potts(prior.length, beta)
    const fit = fitEm(compute, { mask, channels: [], classes, prior, interaction, maxIterations: SWEEPS })
    const rest = fit.posterior(0).voxels
    planes.forEach(({ voxels }, plane) => {
      const posterior = fit.posterior(plane + 1).voxels
      for (let offset = 0; offset < band.length; offset++) {
        if (band[offset] !== 0) voxels[offset] = posterior[offset] / (1 - rest[offset] + rest[offset] / odds)
      }
    })
  })
}

/** Each lesion class's probability on the image's own grid; zero outside the region. */
export function probabilitiesOn(
  compute: Compute,
  grid: Grid,
  { region }: PreparedScan,
  { planes }: Belief,
): Volume<Float32Array>[] {
  const inside = region.voxels
  return planes.map((plane) =>
    compute.scratch(() => {
      const fine = resize(compute, plane, region)
      const { voxels } = fine
      for (let offset = 0; offset < inside.length; offset++) if (inside[offset] === 0) voxels[offset] = 0
      return withVoxels(grid, reindex(compute, fine, grid).voxels.slice())
    }),
  )
}
