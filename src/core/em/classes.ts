import { matrixOf, type Matrix } from '../algebra/cholesky.ts'

/** A tissue's share of the voxels, and the Gaussian of its bias-corrected intensities, with an entry per channel. */
export interface TissueClass {
  weight: number
  mean: number[]
  covariance: Matrix
}

/** Voxels that hold two classes, `a` and `b`, in any ratio. `weight` counts like a class's. */
export interface Mixture {
  a: number
  b: number
  weight: number
}

/** A class's posterior-weighted sums of 1, of each x_a, and of each x_a x_b with b <= a. */
export type Moments = ArrayLike<number>

export function featureCount(channelCount: number): number {
  return 1 + channelCount + (channelCount * (channelCount + 1)) / 2
}

/** The place of x_a x_b among the features. */
export function productIndex(channelCount: number, a: number, b: number): number {
  const [high, low] = [Math.max(a, b), Math.min(a, b)]
  return 1 + channelCount + (high * (high + 1)) / 2 + low
}

/**
 * The MAP estimate under a Dirichlet prior on the weights and a normal-inverse-Wishart prior on mean and covariance,
 * whose mode is `expected` and which counts as `strength` voxels (k below) of each class:
 *   mu = (sum W x + k mu0) / (N + k)
 *   Sigma = (sum W (x - mu)(x - mu)' + k (mu0 - mu)(mu0 - mu)' + k Sigma0) / (N + k)
 *   p = (N + k) / sum (N + k)
 * An empty class therefore stays at its prior, and no covariance collapses.
 */
export function updateClasses(
  moments: readonly Moments[],
  expected: readonly TissueClass[],
  strength: number,
): TissueClass[] {
  const total = moments.reduce((sum, sums) => sum + sums[0] + strength, 0)
  return moments.map((sums, k) => {
    const prior = expected[k]
    const channelCount = prior.mean.length
    const count = sums[0] + strength
    const mean = prior.mean.map((value, a) => (sums[1 + a] + strength * value) / count)
    const covariance = matrixOf(channelCount, (a, b) => {
      const products =
        sums[productIndex(channelCount, a, b)] + strength * (prior.covariance[a][b] + prior.mean[a] * prior.mean[b])
      return products / count - mean[a] * mean[b]
    })
    return { weight: count / total, mean, covariance }
  })
}

/** Widens each class by `fraction` of the span of the means, squared, which keeps noise-free images well conditioned. */
export function withVarianceFloor(classes: readonly TissueClass[], fraction: number): TissueClass[] {
  const floors = classes[0].mean.map((_, a) => {
    const means = classes.map(({ mean }) => mean[a])
    const size = Math.max(Math.max(...means) - Math.min(...means), 0.1 * Math.max(...means.map(Math.abs)), 1e-12)
    return (fraction * size) ** 2
  })
  return classes.map((tissue) => ({
    ...tissue,
    covariance: matrixOf(floors.length, (a, b) => tissue.covariance[a][b] + (a === b ? floors[a] : 0)),
  }))
}

/** Gives every class the weighted mean of their covariances. */
export function withPooledCovariance(classes: readonly TissueClass[]): TissueClass[] {
  const covariance = matrixOf(classes[0].mean.length, (a, b) =>
    classes.reduce((sum, tissue) => sum + tissue.weight * tissue.covariance[a][b], 0),
  )
  return classes.map((tissue) => ({ ...tissue, covariance }))
}
