import type { Matrix } from '../algebra/cholesky.ts'
import type { Compute } from '../compute/compute.ts'
import { sweep } from '../kernels/expectation.wasm.ts'
import { biasTerms, noBiasCells, type BiasCells } from './bias-cells.ts'
import { featureCount, type Mixture, type Moments, type TissueClass } from './classes.ts'
import { componentsOf, logDensityCoefficients } from './components.ts'
import { sliceCount, STRIP_LENGTH, totalNeighbourWeight, type Lattice } from './lattice.ts'

/** Everything that the E-step holds fixed. */
export interface Model {
  classes: readonly TissueClass[]
  mixtures: readonly Mixture[]
  /** J: a neighbour of class l adds J_kl to the log odds of class k. */
  interaction: Matrix
  /** A plane of log2 prior per class. */
  logPrior?: Float32Array
}

export interface Sweep {
  /** The planes of W that neighbours are read from. */
  state: Float32Array
  /** Where W is written: `state` itself by default. */
  next?: Float32Array
  /** Write 1 for the most probable class and 0 for the others, instead of probabilities. */
  hard?: boolean
  /** Change only one half of a checkerboard. */
  colour?: 0 | 1
  /** No M-step follows, so the moments and the bias's sums are left at zero. */
  labelsOnly?: boolean
}

export interface Expectations {
  /** sum_i ln sum_k prior_ik G_ik exp(field_ik): with no interaction, the log likelihood. */
  objective: number
  /** sum_ik |change in W_ik| / 2: the number of voxels that changed class. */
  change: number
  /** Of the labels in `state` as the sweep found them, up to a constant. Exact if it was hard and wrote elsewhere. */
  logPosterior: number
  moments: Moments[]
}

/** As in the kernel: the sums that come before the moments. */
const LEADING_SUMS = 3
/** A thread takes this many slices in a row, each of which finds its neighbours in the cache. */
const SLAB_SLICES = 4
/** Intensities further than this from every class are outliers. */
const OUTLIER_SIGMAS = 3.5

/**
 * The E-step, for component c of voxel i, where t_ck is the share of class k in c:
 *   r_ic ~ p_c G(x_i - mu_c; Sigma_c) exp( sum_k t_ck (ln prior_ik + sum_j w_ij sum_l J_kl W_jl) )
 *   W_ik = sum_c r_ic t_ck
 * Each call is one sweep towards the mean-field fixed point. `channels` are planes of bias-corrected intensities.
 */
export function expectation(
  compute: Compute,
  lattice: Lattice,
  channels: Float32Array,
  model: Model,
  { state, next = state, hard = false, colour, labelsOnly }: Sweep,
  biasCells?: BiasCells,
): Expectations {
  return compute.scratch(() => {
    const { classes, logPrior } = model
    const channelCount = classes[0].mean.length
    const features = Math.max(featureCount(channelCount), featureCount(1))
    const rows = componentRows(model, features, totalNeighbourWeight(lattice))
    const slices = sliceCount(lattice)
    const slabs = Math.ceil(slices / SLAB_SLICES)
    const sumCount = LEADING_SUMS + classes.length * features
    const sums = compute.allocate(Float64Array, slices * sumCount)
    const stripCount = 3 + 2 * classes.length + features + rows.length
    const { cells, cellsPerSlice, columnCells, rowCells } = biasCells ?? noBiasCells(compute)
    const { planeLength, neighbours, stepCount, neighbourWeights } = lattice
    const args = {
      ...lattice.layout,
      planeLength,
      neighbours,
      stepCount,
      neighbourWeights,
      cells,
      cellsPerSlice,
      columnCells,
      rowCells,
      state,
      next,
      channels,
      channelCount,
      sums,
      stripCount,
      colour: colour ?? -1,
      hard: Number(hard),
      wantSums: Number(!labelsOnly),
      classCount: classes.length,
      interaction: compute.copy(
        Float32Array,
        model.interaction.flat().map((value) => value * Math.LOG2E),
      ),
      logPrior: logPrior ?? state,
      hasPrior: Number(logPrior !== undefined),
      ranges: compute.copy(Float32Array, inlierRanges(classes)),
      featureCount: features,
      components: compute.copy(Float32Array, rows.flat()),
      componentCount: rows.length,
      biasTerms: compute.copy(Float32Array, biasTerms(classes)),
      work: compute.allocate(Float32Array, Math.ceil(slabs / 2) * stripCount * STRIP_LENGTH),
    }
    // Even slabs and then odd ones, so that no thread writes what another reads.
    for (const phase of [0, 1])
      compute.run(sweep, Math.ceil((slabs - phase) / 2), {
        ...args,
        phase,
        slabSlices: SLAB_SLICES,
        sliceCount: slices,
      })

    const totals = new Float64Array(sumCount)
    for (let index = 0; index < sums.length; index++) totals[index % sumCount] += sums[index]
    return {
      objective: totals[0] * Math.LN2,
      change: totals[1] / 2,
      logPosterior: totals[2] * Math.LN2,
      moments: classes.map((_, k) => totals.subarray(LEADING_SUMS + k * features).subarray(0, features)),
    }
  })
}

/** Per component: its two classes, the share of the first, its log2 weight, and the coefficients of its log2 density. */
function componentRows(
  { classes, mixtures, interaction }: Model,
  features: number,
  neighbourWeight: number,
): number[][] {
  return componentsOf(classes, mixtures).map((component) => {
    const { a, b, share, weight } = component
    // With this term the energy is quadratic in the difference of neighbours' shares, so a mixture is favoured between its classes.
    const boundaryCost = (interaction[a][a] + interaction[b][b]) / 2 - interaction[a][b]
    const logWeight = Math.log(weight) + neighbourWeight * boundaryCost * share * (1 - share)
    const density = logDensityCoefficients(component)
    return [
      a,
      b,
      share,
      logWeight * Math.LOG2E,
      ...Array.from({ length: features }, (_, f) => (density[f] ?? 0) * Math.LOG2E),
    ]
  })
}

function inlierRanges(classes: readonly TissueClass[]): number[] {
  return classes[0].mean.flatMap((_, a) => {
    const ends = classes.flatMap(({ mean, covariance }) =>
      [-1, 1].map((sign) => mean[a] + sign * OUTLIER_SIGMAS * Math.sqrt(covariance[a][a])),
    )
    return [Math.min(...ends), Math.max(...ends)]
  })
}
