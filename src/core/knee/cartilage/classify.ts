import type { Compute } from '../../compute/compute.ts'
import type { TissueClass } from '../../em/classes.ts'
import { fitEm, potts } from '../../em/fit.ts'
import { splitPrior } from '../../kernels/cartilage.wasm.ts'
import { goldenFraction } from '../../numbers.ts'
import { voxelsBelow } from '../../shape/voxel-list.ts'
import { quantile } from '../../volume/statistics.ts'
import { withVoxels, type Volume } from '../../volume/volume.ts'

/** What else lies beside bone, from dark to bright: meniscus and ligament, fat and muscle, fluid. */
const OTHERS = [
  { quantile: 0.15, weight: 0.35 },
  { quantile: 0.55, weight: 0.5 },
  { quantile: 0.97, weight: 0.4 },
]
/** Lets the intensities show a defect even where every training knee had cartilage. */
const MOST_PRIOR = 0.9
const SAMPLE_SIZE = 10_000

export interface Classification {
  /** P(cartilage), 0 where the prior is. */
  posterior: Float32Array
  iterations: number
  converged: boolean
}

/**
 * EM with a mean field over cartilage and three other classes, wherever `prior`, P(cartilage), is above zero. All the
 * volumes are in the memory of `compute`.
 */
export function classifyCartilage(
  compute: Compute,
  image: Volume<Float32Array>,
  prior: Float32Array,
  smoothing: number,
): Classification {
  const mask = compute.allocate(Uint8Array, prior.length)
  const [cartilage, other] = [
    compute.allocate(Float32Array, prior.length),
    compute.allocate(Float32Array, prior.length),
  ]
  compute.overArray(splitPrior, prior.length, {
    prior,
    intensities: image.voxels,
    most: MOST_PRIOR,
    mask,
    cartilage,
    other,
  })
  const classes = compute.scratch(() =>
    startingClasses(image.voxels, voxelsBelow(compute, withVoxels(image, cartilage), Infinity), cartilage),
  )
  const fit = fitEm(compute, {
    mask: withVoxels(image, mask),
    channels: [image.voxels],
    classes,
    classPriorStrength: 0.05,
    prior: classes.map((_, k) => (k === 0 ? cartilage : other)),
    interaction: potts(classes.length, smoothing),
    maxIterations: 20,
    tolerance: 0.003,
  })
  return { posterior: fit.posterior(0).voxels, iterations: fit.history.length, converged: fit.converged }
}

/** Cartilage starts from the voxels that the prior favours most, and the other classes from the rest. */
function startingClasses(intensities: Float32Array, offsets: Int32Array, prior: Float32Array): TissueClass[] {
  const count = Math.min(offsets.length, SAMPLE_SIZE)
  const sample = Array.from({ length: count }, (_, n) => offsets[Math.floor(goldenFraction(n) * offsets.length)])
  sample.sort((a, b) => prior[b] - prior[a])
  const expected = sample.reduce((sum, at) => sum + prior[at], 0)
  const [likely, unlikely] = [
    sample.slice(0, 0.6 * expected + 1),
    sample.slice(Math.min(expected, sample.length - 1)),
  ].map((part) => Float32Array.from(part, (at) => intensities[at]).sort())
  const gaussian = (weight: number, mean: number, deviation: number): TissueClass => ({
    weight,
    mean: [mean],
    covariance: [[deviation ** 2]],
  })
  // A normal distribution's quartiles lie 1.35 deviations apart.
  const deviationOf = (sorted: Float32Array): number => (quantile(sorted, 0.75) - quantile(sorted, 0.25)) / 1.35
  return [
    gaussian(1, quantile(likely, 0.5), deviationOf(likely)),
    ...OTHERS.map((other) => gaussian(other.weight, quantile(unlikely, other.quantile), deviationOf(unlikely) / 2)),
  ]
}
