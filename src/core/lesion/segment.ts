import type { Compute } from '../compute/compute.ts'
import type { Label } from '../volume/labels.ts'
import type { Volume } from '../volume/volume.ts'
import { automaticThreshold, probabilitiesOn, smoothByMeanField } from './finish.ts'
import type { LesionModel } from './model.ts'
import type { LesionParameters } from './parameters.ts'
import { applyPasses } from './pass.ts'
import { preparationOf } from './plan.ts'
import { prepareScan, type LesionInput } from './scan.ts'

export interface Prediction {
  labels: Label[]
  /** Per label, on the image's grid. */
  probabilities: Volume<Float32Array>[]
  threshold: number
}

/** `input` has the model's channels, in its order. */
export function predictLesions(
  compute: Compute,
  model: LesionModel,
  input: LesionInput,
  parameters: Pick<LesionParameters, 'threshold' | 'beta'>,
): Prediction {
  return compute.scratch(() => {
    const scan = prepareScan(compute, input, preparationOf(model))
    const belief = applyPasses(compute, scan, model.passes)
    // The map does not depend on the user's threshold, so that moving it afterwards gives what a new run would.
    const automatic = automaticThreshold(compute, scan, belief)
    if (parameters.beta > 0) smoothByMeanField(compute, belief, parameters.beta, automatic)
    const probabilities = probabilitiesOn(compute, input.channels[0], scan, belief)
    return { labels: model.labels, probabilities, threshold: parameters.threshold ?? automatic }
  })
}
