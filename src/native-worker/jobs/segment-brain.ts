import { placeChannel } from '../../core/brain/channels.ts'
import { checkExtraction, extractBrain } from '../../core/brain/extraction/extract.ts'
import { METHODS } from '../../core/brain/methods/list.ts'
import { BRAIN_MODEL_FORMAT } from '../../core/brain/model.ts'
import {
  BRAIN_MAPS,
  brainParametersSchema,
  parametersInUse,
  unreadParameters,
  type BrainParameters,
} from '../../core/brain/parameters.ts'
import { segmentBrain } from '../../core/brain/segment.ts'
import { blame, InputError } from '../../core/errors.ts'
import { progressWithin } from '../../core/progress.ts'
import type { Mask } from '../../core/volume/volume.ts'
import { checkBelongs } from '../../formats/belonging.ts'
import { readModelFile } from '../../formats/model-file.ts'
import type { ScanSource } from '../../formats/read.ts'
import { defineJob } from '../job.ts'
import { resourcePath } from '../resources.ts'
import {
  modalityOf,
  readImage,
  readMask,
  recordInput,
  type ChannelSource,
  type SegmentRequest,
} from '../segmentation/inputs.ts'
import { writeSegmentation, type SavedMap } from '../segmentation/result.ts'
import { stopwatch } from '../segmentation/stopwatch.ts'

export interface SegmentBrainRequest extends SegmentRequest<BrainParameters> {
  channels?: ChannelSource[]
  mask?: ScanSource
  /** The shipped model by default. */
  model?: string
}

export default defineJob('segment-brain', async (request: SegmentBrainRequest, { compute, report }) => {
  const { timingsMs, lap } = stopwatch()
  const { image: source, channels: others = [], acceptGaps } = request
  const asked = brainParametersSchema.parse(request.parameters)
  const parameters = parametersFor(asked, request)
  report({ fraction: 0, stage: 'Reading' })
  const [scan, model] = await Promise.all([
    readImage(source, acceptGaps),
    readModelFile(request.model ?? resourcePath('brain.model'), BRAIN_MODEL_FORMAT),
  ])
  const image = scan.volume
  const given = request.mask && (await readMask(request.mask, scan))
  const modality = modalityOf(source.name, scan.modality, request.modality) ?? 'MR'
  if (['CT', 'US', 'PT', 'CR', 'DX'].includes(modality))
    throw new InputError(`${source.path}: brain tissue is segmented on MR, and this is ${modality}`)
  const inputs = [recordInput(source.name ?? 'image', image), ...(given ? [recordInput('mask', given.mask)] : [])]
  const warnings = [...unreadParameters(asked), ...scan.warnings, ...(given?.warnings ?? [])]
  lap('read')

  report({ fraction: 0.1, stage: 'Finding the brain' })
  const extracted =
    given && !parameters.wholeHead
      ? undefined
      : await blame(source.path, () => compute.scratch(() => extractBrain(compute, image)))
  const { mask } = (given ?? extracted)!
  if (!given) warnings.push(...(await blame(source.path, () => checkExtraction(extracted!))))
  lap('extract')

  const channels = [image]
  for (const other of others) {
    report({ fraction: 0.25, stage: 'Aligning channels' })
    const role = other.name ?? `channel ${channels.length + 1}`
    const read = await readImage(other, acceptGaps)
    warnings.push(...(await blame(other.path, () => checkBelongs(read, scan))))
    const placed = await blame(other.path, () => placeChannel(compute, read.volume, image, mask, parameters.align))
    channels.push(placed.volume)
    inputs.push(recordInput(role, read.volume))
    warnings.push(
      ...read.warnings,
      ...placed.warnings.map((warning) => `The ${other.name ? `channel ${role}` : role} ${warning}`),
    )
  }
  lap('align')

  const maskOrigin = given ? 'given' : extracted?.head ? 'extracted' : 'stripped'
  const maps = BRAIN_MAPS.filter((kind) => request.save?.includes(kind))
  const task = { channels, mask, maskOrigin, head: extracted?.head, model, parameters, maps } as const
  const result = await blame(source.path, () => segmentBrain(compute, task, progressWithin(report, 0.3, 0.9)))
  lap('segment')

  report({ fraction: 0.9, stage: 'Writing' })
  return writeSegmentation(request.out, {
    ...result,
    workflow: 'brain',
    method: parameters.method,
    parameters: { ...parametersInUse(parameters), model: request.model ? 'custom' : 'shipped' },
    inputs,
    maps: withMask(mask, result.maps),
    warnings: [...warnings, ...result.warnings],
    timingsMs,
  })
})

function* withMask(mask: Mask, maps: Iterable<SavedMap>): Iterable<SavedMap> {
  yield { name: 'mask', title: 'Brain mask', volume: mask }
  yield* maps
}

function parametersFor(parameters: BrainParameters, { image, channels = [] }: SegmentBrainRequest): BrainParameters {
  const { method, contrast, wholeHead } = parameters
  if (METHODS[method].oneChannel && channels.length > 0) throw new InputError(`${method} takes one channel`)
  const named = brainParametersSchema.shape.contrast.safeParse(image.name).data
  return {
    ...parameters,
    contrast: contrast === 'auto' ? (named ?? contrast) : contrast,
    wholeHead: wholeHead && METHODS[method].parameters.includes('wholeHead'),
  }
}
