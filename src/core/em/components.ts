import { invertCovariance, matrixOf } from '../algebra/cholesky.ts'
import { featureCount, productIndex, type Mixture, type TissueClass } from './classes.ts'

/** One Gaussian of the model: voxels that are `share` class `a`, and the rest class `b`. */
export interface Component extends TissueClass {
  a: number
  b: number
  share: number
}

/** The ratios at which a mixture is sampled. */
const STEPS = 4

/** The pure classes, in order, and then each mixture at evenly spaced ratios t, with mean t mu_a + (1 - t) mu_b. */
export function componentsOf(classes: readonly TissueClass[], mixtures: readonly Mixture[]): Component[] {
  const mixed = mixtures.flatMap(({ a, b, weight }) =>
    Array.from({ length: STEPS }, (_, step): Component => {
      const share = (step + 0.5) / STEPS
      const blend = (first: number, second: number): number => share * first + (1 - share) * second
      const stride = classes[a].mean.map((value, channel) => (value - classes[b].mean[channel]) / STEPS)
      return {
        a,
        b,
        share,
        weight: weight / STEPS,
        mean: classes[a].mean.map((value, channel) => blend(value, classes[b].mean[channel])),
        // A step stands for a uniform range of ratios, whose variance is its width squared over 12.
        covariance: matrixOf(
          stride.length,
          (row, column) =>
            blend(classes[a].covariance[row][column], classes[b].covariance[row][column]) +
            (stride[row] * stride[column]) / 12,
        ),
      }
    }),
  )
  return [...classes.map((tissue, k) => ({ ...tissue, a: k, b: k, share: 1 })), ...mixed]
}

/** ln G(x - mu; Sigma) as coefficients of the features 1, x_a and x_a x_b. */
export function logDensityCoefficients({ mean, covariance }: TissueClass): number[] {
  const { precision, logDeterminant } = invertCovariance(covariance)
  const coefficients = Array.from({ length: featureCount(mean.length) }, () => 0)
  coefficients[0] = -0.5 * (logDeterminant + mean.length * Math.log(2 * Math.PI))
  for (const [a, row] of precision.entries()) {
    for (const [b, value] of row.entries()) {
      coefficients[0] -= 0.5 * mean[a] * value * mean[b]
      coefficients[1 + a] += value * mean[b]
      coefficients[productIndex(mean.length, a, b)] -= 0.5 * value
    }
  }
  return coefficients
}
