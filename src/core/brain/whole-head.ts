import { fitEm } from '../em/fit.ts'
import { InputError } from '../errors.ts'
import { lookUpClasses } from '../geometric-prior/class-table.ts'
import { resampleNearest } from '../volume/resample.ts'
import { voxelCount, withVoxels } from '../volume/volume.ts'
import { measureGeometry } from './geometry.ts'
import { HEAD_AXES, HEAD_CLASS_COUNT, headPrimitives } from './head-prior.ts'
import { asTissueFit, betaOf, emProblem, scaledInteraction } from './methods/em-family.ts'
import type { MethodInput, TissueFit } from './methods/method.ts'
import type { PreparedBrain } from './prepare.ts'
import { CSF, GREY, WHITE } from './tissues.ts'

/** Without mixtures the same beta smooths far more. */
const BETA_SHARE = 0.25
const LEAST_PRIOR = 1e-6

/**
 * Kapur's EM-MF over a whole head: fluid and air, grey matter, white matter, and skin and scalp, under her prior on the
 * distances to the skin and the ventricles. `input.brain` is the head, and `inner` the fit of the `brain` within it.
 */
export function fitWholeHead(input: MethodInput, inner: TissueFit, brain: PreparedBrain): TissueFit {
  const { compute, brain: head, model, parameters } = input
  if (!model.head)
    throw new InputError('the model has no whole-head prior, since none of its training cases showed a whole head')
  const geometry = measureGeometry(compute, inner.shares!, brain)
  const { grid, features } = headPrimitives(compute, head.mask, resampleNearest(brain.mask, head.mask), geometry)
  const planes = Array.from({ length: HEAD_CLASS_COUNT }, () => new Float32Array(voxelCount(grid)))
  lookUpClasses(
    { axes: HEAD_AXES, classCount: HEAD_CLASS_COUNT, probabilities: model.head.probabilities },
    features,
    planes,
  )
  const logOdds = planes.map((plane) =>
    withVoxels(
      grid,
      plane.map((probability) => Math.log(probability + LEAST_PRIOR)),
    ),
  )

  const widened = (k: number, factor: number) => ({
    ...inner.classes[k],
    covariance: inner.classes[k].covariance.map((row) => row.map((value) => value * factor)),
  })
  // Scalp is anything from muscle to fat, and fluid and air anything darker than tissue.
  const classes = [widened(CSF, 10), widened(GREY, 3), widened(WHITE, 1), widened(GREY, 60)]
  const problem = {
    ...emProblem(input),
    classes,
    logOdds,
    interaction: scaledInteraction(model.head.interaction, BETA_SHARE * betaOf(parameters)),
  }
  return { ...asTissueFit(fitEm(compute, problem)), prior: { logOdds, weight: 1 }, likeness: inner.likeness }
}
