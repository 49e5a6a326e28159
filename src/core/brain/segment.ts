import type { Compute } from '../compute/compute.ts'
import { InputError } from '../errors.ts'
import { reindex } from '../filters/reindex.ts'
import type { ReportProgress } from '../progress.ts'
import { BRAIN_LABELS } from '../volume/label-tables.ts'
import type { LabelMap } from '../volume/labels.ts'
import { voxelVolumeMl, type Mask, type Volume } from '../volume/volume.ts'
import { onFinerGrid, type Extraction } from './extraction/extract.ts'
import { fitBrain } from './fit.ts'
import { mapsOn, type BrainMap } from './maps.ts'
import { METHODS } from './methods/list.ts'
import type { TissueFit } from './methods/method.ts'
import type { BrainModel } from './model.ts'
import type { BrainMapKind, BrainParameters } from './parameters.ts'
import { checkPlausible } from './plausibility.ts'
import { prepareBrain, type PreparedBrain } from './prepare.ts'
import { histogramOf, type BrainDetails } from './report.ts'
import { WHOLE_HEAD_LABELS } from './tissues.ts'
import { fitWholeHead } from './whole-head.ts'

export interface BrainTask {
  /** The image and any other channels, on one grid with the mask. */
  channels: readonly Volume[]
  mask: Mask
  maskOrigin: BrainDetails['mask']
  /** Needed for the whole-head form. */
  head?: Extraction['head']
  model: BrainModel
  parameters: BrainParameters
  maps: readonly BrainMapKind[]
}

export interface BrainResult {
  labels: LabelMap
  /** Made as they are asked for, each in the array of the one before. */
  maps: Iterable<BrainMap>
  details: BrainDetails
  warnings: string[]
}

/** About how many iterations a fit takes, for the progress bar. */
const USUAL_ITERATIONS = 8

/** Segments a masked brain into CSF, grey and white matter. Everything that it returns is on the image's own grid. */
export function segmentBrain(compute: Compute, task: BrainTask, report: ReportProgress): BrainResult {
  const { channels, model, parameters } = task
  const [image] = channels
  const onIteration = (objective: number[]): void =>
    report({
      fraction: 1 - Math.exp(-objective.length / USUAL_ITERATIONS),
      stage: METHODS[parameters.method].title,
      objective,
    })

  let { brain, fit } = fitBrain({
    compute,
    brain: prepareBrain(compute, channels, task.mask, parameters.contrast),
    model,
    parameters,
    onIteration,
  })
  const vouched = { mask: task.maskOrigin === 'given', contrast: parameters.contrast !== 'auto' }
  const warnings = checkPlausible(brain, fit, vouched)
  if (!(image.voxels instanceof Uint8Array || image.voxels instanceof Uint16Array))
    warnings.push(...intensityWarnings(brain))
  if (parameters.wholeHead) {
    if (!task.head) throw new InputError('the scan shows no scalp, so that there is no whole head to segment')
    const head = prepareBrain(compute, channels, onFinerGrid(compute, task.head.mask, image), brain.contrast)
    fit = fitWholeHead({ compute, brain: head, model, parameters, onIteration }, fit, brain)
    brain = head
  }
  const found = fit.labels()
  if (!fit.convergence.converged)
    warnings.push(`The fit had not converged after ${parameters.maxIterations} iterations.`)

  const labels = parameters.wholeHead ? WHOLE_HEAD_LABELS : BRAIN_LABELS
  return {
    labels: { ...reindex(compute, found, image), labels },
    maps: mapsOn(image, task.maps, compute, brain, fit, labels),
    details: { mask: task.maskOrigin, ...describe(brain, fit, found) },
    warnings,
  }
}

function describe(brain: PreparedBrain, fit: TissueFit, labels: Volume<Uint8Array>): Omit<BrainDetails, 'mask'> {
  const { samples, offset } = brain
  return {
    contrast: brain.contrast,
    classes: fit.classes.map((tissue) => ({ ...tissue, mean: tissue.mean.with(0, tissue.mean[0] - offset) })),
    fractionVolumesMl: fit.totals().map((voxels) => voxels * voxelVolumeMl(brain.mask)),
    convergence: fit.convergence,
    histogram: histogramOf(
      samples.map((at) => fit.correctedAt(at) - offset),
      samples.map((at) => labels.voxels[at] - 1),
      fit.classes.length,
    ),
    noise: brain.noise,
    priorWeight: fit.prior?.weight,
    likeness: fit.likeness,
  }
}

function intensityWarnings({ mask, channels: [image], offset }: PreparedBrain): string[] {
  let [notFinite, negative] = [0, 0]
  for (let at = 0; at < image.length; at++) {
    if (mask.voxels[at] === 0 || (image[at] >= offset && image[at] < Infinity)) continue
    if (Number.isFinite(image[at])) negative++
    else notFinite++
  }
  return [
    ...(notFinite > 0
      ? [`${notFinite} voxels in the brain are NaN or infinite, and took their neighbours' labels.`]
      : []),
    ...(negative > 0 ? [`${negative} voxels in the brain are negative. They were labelled like any other.`] : []),
  ]
}
