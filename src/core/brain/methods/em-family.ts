import type { Matrix } from '../../algebra/cholesky.ts'
import { DEFAULT_BIAS } from '../../em/bias-field.ts'
import { fitEm, type EmFit, type EmProblem, type Iteration } from '../../em/fit.ts'
import type { BrainParameters } from '../parameters.ts'
import { startingClasses } from '../start.ts'
import { CSF, GREY, WHITE, type Contrast } from '../tissues.ts'
import { METHODS } from './list.ts'
import type { BrainMethod, MethodInput, TissueFit } from './method.ts'

/** Grey and white matter overlap so much on T2, PD and FLAIR that, left free, one class drifts off to iron or lesions. */
const CLASS_PRIORS: Record<Contrast, number> = { t1: 0, t2: 0.2, pd: 0.2, flair: 0.6 }

export function betaOf({ beta, method }: BrainParameters): number {
  return beta ?? METHODS[method].beta ?? 0
}

/** A learnt interaction, scaled so that the two boundaries of grey matter cost `beta` on average. */
export function scaledInteraction(learnt: Matrix, beta: number): Matrix {
  const factor = (-2 * beta) / (learnt[CSF][GREY] + learnt[GREY][WHITE])
  return learnt.map((row) => row.map((value) => value * factor))
}

const percentChanged = (history: readonly Iteration[]): number[] => history.map(({ change }) => 100 * change)

/** What all EM methods have in common. */
export function emProblem({ brain, parameters, onIteration }: Omit<MethodInput, 'model'>): EmProblem {
  return {
    mask: brain.mask,
    channels: brain.channels,
    classes: startingClasses(brain.channels, brain.samples, brain.contrast, parameters.start),
    classPriorStrength: parameters.classPrior ?? CLASS_PRIORS[brain.contrast],
    bias: parameters.bias ? { ...DEFAULT_BIAS, scaleMm: parameters.biasScaleMm } : undefined,
    maxIterations: parameters.maxIterations,
    onIteration: (history) => onIteration(percentChanged(history)),
  }
}

export function asTissueFit(fit: EmFit): TissueFit {
  const logPosteriors = fit.history.flatMap((iteration) => iteration.logPosteriors ?? [])
  return {
    classes: fit.classes,
    convergence: {
      measure: 'Voxels changing class (%)',
      values: percentChanged(fit.history),
      logLikelihoods: fit.history.map(({ objective }) => objective),
      converged: fit.converged,
      logPosteriors: logPosteriors.length > 0 ? logPosteriors : undefined,
    },
    labels: () => fit.labels(),
    share: fit.posterior,
    totals: fit.totals,
    gain: () => fit.gain(0),
    correctedAt: fit.correctedAt,
  }
}

/** A method that is one EM fit, with what is `particular` to it. */
export function emMethod(particular: (parameters: BrainParameters) => Partial<EmProblem>): BrainMethod {
  return (input) => asTissueFit(fitEm(input.compute, { ...emProblem(input), ...particular(input.parameters) }))
}
