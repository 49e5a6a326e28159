import { fitFcm } from '../../fcm/fit.ts'
import { startingClasses } from '../start.ts'
import type { BrainMethod } from './method.ts'

const perIteration = (objectives: readonly number[]): number[] => objectives.filter((_, index) => index % 3 === 2)

const fuzzy: BrainMethod = ({ compute, brain, parameters, onIteration }) => {
  const start = startingClasses(brain.channels, brain.samples, brain.contrast, parameters.start)
  const fit = fitFcm(compute, {
    mask: brain.mask,
    image: brain.channels[0],
    centres: start.map(({ mean }) => mean[0]),
    q: parameters.q,
    sigmaMm: parameters.neighbourhoodMm,
    maxIterations: parameters.maxIterations,
    onIteration: (objectives) => onIteration(perIteration(objectives)),
  })
  return {
    classes: fit.centres.map((centre, k) => ({ weight: start[k].weight, mean: [centre], covariance: [] })),
    convergence: { measure: 'J per voxel', values: perIteration(fit.objectives), converged: fit.converged },
    labels: fit.labels,
    share: fit.membership,
    totals: fit.totals,
    gain: fit.bias,
    correctedAt: (offset) => brain.channels[0][offset] / fit.biasAt(offset),
  }
}

export default fuzzy
