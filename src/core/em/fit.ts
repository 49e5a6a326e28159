import { matrixOf, type Matrix } from '../algebra/cholesky.ts'
import type { Compute } from '../compute/compute.ts'
import type { Mask, Volume } from '../volume/volume.ts'
import { BiasField, type BiasOptions } from './bias-field.ts'
import { updateClasses, withVarianceFloor, type Mixture, type TissueClass } from './classes.ts'
import { expectation, type Model, type Sweep } from './expectation.ts'
import { meanField, type LabelUpdate } from './label-updates.ts'
import { buildLattice, gather, planeAt, scatter, scatterLargest, type Lattice, type Neighbourhood } from './lattice.ts'
import { logPriorPlanes } from './priors.ts'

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
  mixtures?: readonly Mixture[]
  /** Per class, a probability (up to a common factor) for each voxel of the grid. It multiplies the class's weight. */
  prior?: readonly ArrayLike<number>[]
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

/** The volumes that it gives are in the memory of `compute`. */
export interface EmFit {
  classes: readonly TissueClass[]
  history: Iteration[]
  converged: boolean
  /** `values[k]`, or k + 1, where class k is the most probable; 0 outside the mask. */
  labels(values?: readonly number[]): Volume<Uint8Array>
  /** W: the probability of class k or, with mixtures, its expected share of the voxel. */
  posterior(k: number): Volume<Float32Array>
  /** The intensities with the bias field divided out. */
  corrected(channel: number): Volume<Float32Array>
}

const VARIANCE_FLOOR = 0.01

/** Potts's interaction: `beta` for a neighbour of the same class. */
export function potts(classCount: number, beta: number): Matrix {
  return matrixOf(classCount, (k, l) => (k === l ? beta : 0))
}

/** EM segmentation with exchangeable priors and label updates, for any number of classes and channels. */
export function fitEm(compute: Compute, problem: EmProblem): EmFit {
  const { classes, channels, update = meanField, maxIterations = 30, tolerance = 1e-3 } = problem
  const lattice: Lattice = buildLattice(compute, problem.mask, problem.neighbourhood)
  const voxels = Math.max(
    1,
    lattice.layout.inside.reduce((sum, value) => sum + value, 0),
  )
  const observed = gather(compute, lattice, channels)
  const bias = problem.bias && new BiasField(compute, lattice, channels.length, problem.bias)
  const corrected = bias ? compute.copy(Float32Array, observed) : observed
  const newPlanes = (): Float32Array => compute.allocate(Float32Array, classes.length * lattice.planeLength)
  const state = newPlanes()
  const model: Model = {
    classes: withVarianceFloor(classes, VARIANCE_FLOOR),
    mixtures: problem.mixtures ?? [],
    interaction: problem.interaction ?? potts(classes.length, 0),
    logPrior: problem.prior && logPriorPlanes(compute, lattice, problem.prior),
  }
  const sweep = (options: Sweep) => expectation(compute, lattice, corrected, model, options, bias?.cells)
  if (update !== meanField) sweep({ state, hard: true })

  const history: Iteration[] = []
  let converged = false
  while (true) {
    const { objective, change, logPosteriors, moments } = compute.scratch(() => update(state, sweep, newPlanes))
    history.push({ objective: objective / voxels, change: change / voxels, logPosteriors })
    problem.onIteration?.(history)
    converged = history.length > 1 && change / voxels < tolerance
    if (converged || history.length >= maxIterations) break

    const estimates = updateClasses(moments, classes, Math.max(1e-3, voxels * (problem.classPriorStrength ?? 1e-5)))
    model.classes = withVarianceFloor(estimates, VARIANCE_FLOOR).map((tissue, k) =>
      problem.estimateWeights ? tissue : { ...tissue, weight: classes[k].weight },
    )
    for (let channel = 0; bias && channel < channels.length; channel++) {
      bias.update(channel)
      bias.remove(channel, planeAt(lattice, observed, channel), planeAt(lattice, corrected, channel))
    }
  }
  if (update !== meanField) {
    const soft = newPlanes()
    sweep({ state, next: soft })
    return result(soft)
  }
  return result(state)

  function result(posteriors: Float32Array): EmFit {
    return {
      classes: model.classes,
      history,
      converged,
      labels: (values = classes.map((_, k) => k + 1)) => scatterLargest(compute, lattice, state, values),
      posterior: (k) => scatter(compute, lattice, planeAt(lattice, posteriors, k)),
      corrected: (channel) => scatter(compute, lattice, planeAt(lattice, corrected, channel)),
    }
  }
}
