import type { Matrix } from '../../algebra/cholesky.ts'
import { fitEm, type EmFit } from '../../em/fit.ts'
import { withVoxels, type Volume } from '../../volume/volume.ts'
import { alignAtlas, fromAtlas, LEAST_LIKENESS, suitsAtlas } from '../atlas.ts'
import { addGeometricLogOdds, priorWeight } from '../geometric-prior.ts'
import { measureGeometry } from '../geometry.ts'
import { feedBackResidual } from '../residual-feedback.ts'
import { measureShares } from '../tissue-shares.ts'
import { CSF, GREY, WHITE } from '../tissues.ts'
import { asTissueFit, betaOf, emProblem, scaledInteraction } from './em-family.ts'
import type { BrainMethod, MethodInput } from './method.ts'

/** Against 1/3 for each pure class. The mean field adds to it wherever the neighbours are of both classes. */
const MIXTURE_WEIGHT = 0.13
/** Fractions never stop moving by a little, where labels would. */
const TOLERANCE = 2e-3
/** The share of the residual that is fed back: the more the MRF smooths, the more there is to restore. */
const FEEDBACK_PER_BETA = 0.38

/** EM-MF on intensities alone, which finds the primary structures. */
export function fitIntensities(input: Omit<MethodInput, 'model'>, interaction: Matrix): EmFit {
  const { partialVolume } = input.parameters
  return fitEm(input.compute, {
    ...emProblem(input),
    interaction: scaledInteraction(interaction, betaOf(input.parameters)),
    mixtures: partialVolume ? [CSF, WHITE].map((a) => ({ a, b: GREY, weight: MIXTURE_WEIGHT })) : [],
    sharedCovariance: true,
    tolerance: TOLERANCE,
  })
}

/** EM with mean field and partial volumes; then, with the primary structures found, the same under the geometric prior. */
const kapur: BrainMethod = (input) => {
  const { compute, brain, model, parameters } = input
  const first = fitIntensities(input, model.interaction)
  const shares = measureShares(compute, first, brain.surface)
  const { inside, tissue } = shares
  const alignment = suitsAtlas(brain.mask) ? alignAtlas(compute, model.atlas.tissue, tissue) : undefined
  const trust = priorWeight(first.classes, brain.noise)
  const weight = parameters.geometricPrior ? trust : 0
  const zeros = (): Volume<Float32Array> => withVoxels(inside, compute.allocate(Float32Array, inside.voxels.length))
  const logOdds = [zeros(), undefined, zeros()]
  if (weight > 0) {
    compute.scratch(() => {
      const { ventricles: _, ...geometry } = measureGeometry(compute, shares, brain)
      const whiteExcess =
        alignment && alignment.correlationRatio >= LEAST_LIKENESS
          ? fromAtlas(compute, model.atlas.whiteExcess, alignment.transform, inside)
          : zeros().voxels
      const primitives = { ...geometry, whiteExcess }
      addGeometricLogOdds(compute, model.shifts, primitives, inside.voxels, first.classes, weight, logOdds)
    })
  }
  const prior = {
    weight,
    logOdds: logOdds.map((map) => map && withVoxels(map, compute.copy(Float32Array, map.voxels))),
  }
  // Where tissue itself varies, the residual is that variation and not lost detail.
  if (parameters.partialVolume && trust < 1)
    feedBackResidual(compute, first, shares, logOdds, (1 - trust) * Math.min(1, FEEDBACK_PER_BETA * betaOf(parameters)))
  // The prior's shifts were learnt against the means of the first fit, so those are held.
  const second = first.withPrior(logOdds)
  const fit = asTissueFit({ ...second, converged: first.converged && second.converged })
  return { ...fit, prior, shares, likeness: alignment?.correlationRatio }
}

export default kapur
