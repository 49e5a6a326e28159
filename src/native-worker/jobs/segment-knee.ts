import { blame, InputError } from '../../core/errors.ts'
import { BONES } from '../../core/knee/anatomy.ts'
import { findBones, type FoundBones } from '../../core/knee/bones/find-bones.ts'
import { guidesOf, NO_GUIDES } from '../../core/knee/bones/guides.ts'
import { givenBones } from '../../core/knee/bones/given-bones.ts'
import { measureKnee, type KneeMeasurements } from '../../core/knee/cartilage/measure.ts'
import { segmentCartilage } from '../../core/knee/cartilage/segment-cartilage.ts'
import { sideOf } from '../../core/knee/fitting/knee-fit.ts'
import { kneeParameters, type KneeParameters } from '../../core/knee/parameters.ts'
import { measurementWarnings } from '../../core/knee/warnings.ts'
import { progressWithin } from '../../core/progress.ts'
import { uncrop } from '../../core/volume/box.ts'
import { KNEE_LABELS } from '../../core/volume/label-tables.ts'
import { sideOfLaterality } from '../../formats/dicom/headers.ts'
import { readLabelMap, type ScanSource } from '../../formats/read.ts'
import { defineJob } from '../job.ts'
import { readKneeModel } from '../knee-model.ts'
import { modalityOf, readImage, recordInput, type SegmentRequest } from '../segmentation/inputs.ts'
import { writeSegmentation } from '../segmentation/result.ts'
import { stopwatch } from '../segmentation/stopwatch.ts'

export interface KneeRequest extends SegmentRequest<KneeParameters> {
  /** A label map whose 1, 3 and 5 are taken as the bones. */
  bones?: ScanSource
  /** A label map of marks that the automatic bones must agree with. */
  guide?: ScanSource
  model?: string
  /** What the scan's header says, where the file at hand no longer does: 'L', 'R' or ''. */
  laterality?: string
}

export interface KneeDetails extends KneeMeasurements {
  bones: 'automatic' | 'guided' | 'given'
  /** For bones that were found, how well the scan's edges bear each out. */
  support?: Record<string, number>
  iterations: number
  converged: boolean
  modelCaseCount: number
}

export default defineJob('segment-knee', async (request: KneeRequest, { compute, report }) => {
  const { timingsMs, lap } = stopwatch()
  const parameters = kneeParameters.parse(request.parameters)
  report({ fraction: 0, stage: 'Reading the scan' })
  const [scan, model] = await Promise.all([readImage(request.image, request.acceptGaps), readKneeModel(request.model)])
  const modality = modalityOf(request.image.name, scan.modality, request.modality) ?? 'MR'
  if (modality !== 'MR')
    throw new InputError(`${request.image.path}: the knee workflow is for MR scans, and this is ${modality}`)
  const source = request.bones ?? request.guide
  const marks = source && (await readLabelMap(source, scan))
  lap('read')

  const image = compute.shareVolume(scan.volume)
  const found: FoundBones = request.bones
    ? await blame(request.bones.path, () => givenBones(compute, image, marks!.map, model, parameters.side))
    : await blame(request.image.path, () => {
        const guides = marks ? guidesOf(marks.map) : NO_GUIDES
        return findBones(compute, image, model, { side: parameters.side, guides }, progressWithin(report, 0.1, 0.65))
      })
  const side = sideOf(found.placed.fit)
  lap('bones')

  report({ fraction: 0.65, stage: 'Segmenting the cartilage' })
  const { labels, box, prior, posterior, iterations, converged } = segmentCartilage(
    compute,
    image,
    found.labels,
    model,
    found.placed,
    parameters,
  )
  lap('cartilage')

  report({ fraction: 0.9, stage: 'Measuring' })
  const origin = marks ? 'semiautomatic' : 'automatic'
  const map = { ...labels, labels: KNEE_LABELS, side, origin } as const
  // From the labels alone, so that the figures are those that any later measurement of them gives.
  const { thicknessMm: _, ...measurements } = measureKnee(compute, model, map)
  lap('measure')

  const headerSide = sideOfLaterality(request.laterality ?? scan.dicom?.laterality)
  const conflict =
    headerSide && headerSide !== side
      ? [`The scan's header says ${headerSide} knee, but it was segmented as a ${side} one. Check the side.`]
      : []
  const maps = [
    { name: 'prior', title: 'Prior of cartilage', part: prior },
    { name: 'probabilities', title: 'Probability of cartilage', part: posterior },
  ].filter(({ name }) => request.save?.includes(name))
  return writeSegmentation<KneeDetails>(request.out, {
    workflow: 'knee',
    method: 'em-mf',
    parameters,
    inputs: [
      recordInput('image', image),
      ...(marks ? [recordInput(request.bones ? 'bones' : 'guide', marks.map)] : []),
    ],
    labels: map,
    maps: maps.map(({ name, title, part }) => ({ name, title, range: [0, 1], volume: uncrop(part, box, image) })),
    details: {
      ...measurements,
      bones: request.bones ? 'given' : marks ? 'guided' : 'automatic',
      support: found.support && Object.fromEntries(BONES.map(({ name }, bone) => [name, found.support![bone]])),
      iterations,
      converged,
      modelCaseCount: model.caseCount,
    },
    warnings: [
      ...scan.warnings,
      ...(marks?.warnings ?? []),
      ...conflict,
      ...found.warnings,
      ...measurementWarnings(image, found.placed, measurements),
    ],
    timingsMs,
  })
})
