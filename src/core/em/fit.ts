import { matrixOf, type Matrix } from '../algebra/cholesky.ts'
import type { Compute } from '../compute/compute.ts'
import type { Grid, Mask, Volume } from '../volume/volume.ts'
import { BiasField, type BiasOptions } from './bias-field.ts'
import {
  updateClasses,
  withPooledCovariance,
  withVarianceFloor,
  type Mixture,
  type Moments,
  type TissueClass,
} from './classes.ts'
import { expectation, type Expectations, type Model, type Sweep } from './expectation.ts'
import { meanField, type LabelUpdate } from './label-updates.ts'
import { buildLattice, siteOf, type Neighbourhood } from './lattice.ts'
import { gather, planeAt, planeSums, scatter, scatterLargest } from './planes.ts'
import { interpolatedLogPrior, logPriorPlanes, type LogOdds } from './priors.ts'

export interface EmProblem {
  mask: Mask
  /** Voxels on the mask's grid. With none, only the prior and the interaction decide. */
  channels: readonly ArrayLike<number>[]
  /** Where the fit starts, and the mode of the prior on the parameters. */
  classes: readonly TissueClass[]
  /** What that prior counts for, as a share of the mask's voxels for each class. Near 0 is maximum likelihood. */
  classPriorStrength?: number
  /** Whether to re-estimate the classes' weights. They stay as given by default, since an interaction already favours large classes. */
  estimateWeights?: boolean
  /** One covariance for all classes. With mixtures, this stops a small class from widening until it covers them. */
  sharedCovariance?: boolean
  mixtures?: readonly Mixture[]
  /** Per class, a probability (up to a common factor) for each voxel of the grid. It multiplies the class's weight. */
  prior?: readonly ArrayLike<number>[]
  /** The same as logarithms, 0 for an absent class, on any coarser grid of the mask's extent. */
  logOdds?: LogOdds
  /** J: a nearest neighbour of class l adds J_kl to the log odds of class k. None by default. */
  interaction?: Matrix
  neighbourhood?: Neighbourhood
  update?: LabelUpdate
  /** No bias field by default. */
  bias?: BiasOptions
  maxIterations?: number
  /** The fit has converged when an iteration moves less than this share of the voxels to another class. */
  tolerance?: number
  onIteration?: (history: readonly Iteration[]) => void
}

export interface Iteration {
  /** The log likelihood per voxel, with the neighbours' field counted as a prior. */
  objective: number
  /** The share of the voxels that changed class. */
  change: number
  logPosteriors?: { before: number; after: number }
}

/** The volumes that it gives are in the memory of `compute`. Asked for on a `coarse` grid, they are averaged as by `resize`. */
export interface EmFit {
  classes: readonly TissueClass[]
  history: Iteration[]
  converged: boolean
  /** `values[k]`, or k + 1, where class k is the most probable; 0 outside the mask. */
  labels(values?: readonly number[]): Volume<Uint8Array>
  /** W: the probability of class k or, with mixtures, its expected share of the voxel. */
  posterior(k: number, coarse?: Grid, reach?: number): Volume<Float32Array>
  /** sum_i W_ik for each class. */
  totals(): number[]
  /** The intensities with the bias field divided out. */
  corrected(channel: number, coarse?: Grid, reach?: number): Volume<Float32Array>
  /** The first channel's, at one voxel of the mask. */
  correctedAt(offset: number): number
  /** The factor by which the bias field multiplies a channel; 0 outside the mask. */
  gain(channel: number): Volume<Float32Array>
  /** Goes on under a new prior, with the classes and the bias held as they are. The result replaces this fit. */
  withPrior(logOdds: LogOdds): EmFit
}

const VARIANCE_FLOOR = 0.01

/** Potts's interaction: `beta` for a neighbour of the same class. */
export function potts(classCount: number, beta: number): Matrix {
  return matrixOf(classCount, (k, l) => (k === l ? beta : 0))
}

/** EM segmentation with exchangeable priors and label updates, for any number of classes and channels. */
export function fitEm(compute: Compute, problem: EmProblem): EmFit {
  const { classes, channels, update = meanField, maxIterations = 30, tolerance = 1e-3 } = problem
  const lattice = buildLattice(compute, problem.mask, problem.neighbourhood)
  const voxels = Math.max(1, lattice.size)
  const observed = gather(compute, lattice, channels)
  const bias = problem.bias && new BiasField(compute, lattice, channels.length, problem.bias)
  const corrected = bias ? compute.copy(Float32Array, observed) : observed
  const newPlanes = (): Float32Array => compute.allocate(Float32Array, classes.length * lattice.planeLength)
  const state = newPlanes()
  const history: Iteration[] = []
  const model: Model = {
    classes: withVarianceFloor(classes, VARIANCE_FLOOR),
    mixtures: problem.mixtures ?? [],
    interaction: problem.interaction ?? potts(classes.length, 0),
    logPrior: problem.prior
      ? logPriorPlanes(compute, lattice, problem.prior)
      : problem.logOdds && interpolatedLogPrior(compute, lattice, problem.logOdds),
  }
  const sweep = (options: Sweep): Expectations => expectation(compute, lattice, corrected, model, options, bias?.cells)

  function maximise(moments: Moments[]): void {
    const estimates = updateClasses(
      moments,
      classes,
      Math.max(1e-3, voxels * Math.max(1e-5, problem.classPriorStrength ?? 0)),
    )
    model.classes = withVarianceFloor(
      problem.sharedCovariance ? withPooledCovariance(estimates) : estimates,
      VARIANCE_FLOOR,
    )
    if (!problem.estimateWeights)
      model.classes = model.classes.map((tissue, k) => ({ ...tissue, weight: classes[k].weight }))
    for (let channel = 0; bias && channel < channels.length; channel++) {
      bias.update(channel)
      bias.apply(channel, -1, planeAt(lattice, observed, channel), planeAt(lattice, corrected, channel))
    }
  }

  function iterate(parameters: 'held' | 'free'): EmFit {
    const step = (options: Sweep): Expectations => sweep({ labelsOnly: parameters === 'held', ...options })
    for (let count = 1; ; count++) {
      const { objective, change, logPosteriors, moments } = compute.scratch(() => update(state, step, newPlanes))
      history.push({ objective: objective / voxels, change: change / voxels, logPosteriors })
      problem.onIteration?.(history)
      const converged = history.length > 1 && change / voxels < tolerance
      if (converged || count >= maxIterations) return result(converged)
      if (parameters === 'free') maximise(moments)
    }
  }

  function result(converged: boolean): EmFit {
    const posteriors = update === meanField ? state : newPlanes()
    if (posteriors !== state) sweep({ state, next: posteriors })
    return {
      classes: model.classes,
      history,
      converged,
      labels: (values = classes.map((_, k) => k + 1)) => scatterLargest(compute, lattice, state, values),
      posterior: (k, ...coarse) => scatter(compute, lattice, planeAt(lattice, posteriors, k), ...coarse),
      totals: () => planeSums(compute, lattice, posteriors),
      corrected: (channel, ...coarse) => scatter(compute, lattice, planeAt(lattice, corrected, channel), ...coarse),
      correctedAt: (offset) => corrected[siteOf(lattice, offset)],
      gain(channel) {
        const plane = compute.copy(Float32Array, lattice.layout.inside)
        bias?.apply(channel, 1, plane, plane)
        return scatter(compute, lattice, plane)
      },
      withPrior(logOdds) {
        model.logPrior = interpolatedLogPrior(compute, lattice, logOdds)
        return iterate('held')
      },
    }
  }

  if (update !== meanField) sweep({ state, hard: true })
  return iterate('free')
}
