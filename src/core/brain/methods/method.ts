import type { Compute } from '../../compute/compute.ts'
import type { TissueClass } from '../../em/classes.ts'
import type { Iteration } from '../../em/fit.ts'
import type { LogOdds } from '../../em/priors.ts'
import type { Volume } from '../../volume/volume.ts'
import type { BrainModel } from '../model.ts'
import type { BrainParameters } from '../parameters.ts'
import type { PreparedBrain } from '../prepare.ts'
import type { TissueShares } from '../tissue-shares.ts'

export interface MethodInput {
  compute: Compute
  brain: PreparedBrain
  model: BrainModel
  parameters: BrainParameters
  /** Called with the `values` of the convergence so far. */
  onIteration(values: number[]): void
}

export interface Convergence {
  /** What `values` measures. */
  measure: string
  values: number[]
  converged: boolean
  /** For the EM methods: per voxel, with the neighbours' field counted as a prior. */
  logLikelihoods?: number[]
  /** For gmm-icm: on either side of each update of the labels. */
  logPosteriors?: NonNullable<Iteration['logPosteriors']>[]
}

/** What every method gives, on the grid of the prepared brain. */
export interface TissueFit {
  /** Fuzzy c-means has no covariances, and gives empty ones. */
  classes: readonly TissueClass[]
  convergence: Convergence
  labels(): Volume<Uint8Array>
  /** The probability, membership or partial-volume fraction of a class. */
  share(k: number): Volume<Float32Array>
  /** Each class's shares, added up over the mask. */
  totals(): number[]
  /** The bias field of the first channel. */
  gain(): Volume<Float32Array>
  /** A voxel of that channel with the field divided out. */
  correctedAt(offset: number): number
  /** The geometric prior's log odds per class, where one was used. */
  prior?: { logOdds: LogOdds; weight: number }
  shares?: TissueShares
  /** The correlation ratio with the atlas, where the scan was aligned to it. */
  likeness?: number
}

export type BrainMethod = (input: MethodInput) => TissueFit
