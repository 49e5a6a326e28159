import { readFile } from 'node:fs/promises'
import { basename } from 'node:path'
import { blame, InputError } from '../../core/errors.ts'
import { checkScan, matchChannels } from '../../core/lesion/compatibility.ts'
import type { ModelSummary } from '../../core/lesion/model.ts'
import { lesionParameters, type LesionParameters } from '../../core/lesion/parameters.ts'
import { predictLesions } from '../../core/lesion/segment.ts'
import { readModelFile } from '../../formats/model-file.ts'
import type { ScanSource } from '../../formats/read.ts'
import { defineJob } from '../job.ts'
import { LESION_MODEL } from '../lesion/model-format.ts'
import { writeLesions } from '../lesion/result.ts'
import { readChannels, type StatedChannel } from '../segmentation/channels.ts'
import {
  checksumOf,
  modalityOf,
  readMask,
  recordInput,
  type ChannelSource,
  type SegmentRequest,
} from '../segmentation/inputs.ts'
import { stopwatch } from '../segmentation/stopwatch.ts'

interface Request extends SegmentRequest<LesionParameters> {
  channels?: StatedChannel[]
  /** For a case folder, which may hold more images than the model takes. */
  ignoreExtraChannels?: boolean
  mask?: ScanSource
  model: string
}

const NO_MASK =
  'The model was trained within masks, and this scan has none. Unless it is already cut to the same region, expect false lesions outside it.'

export default defineJob('segment-lesion', async (request: Request, { compute, report }) => {
  const parameters = lesionParameters.parse(request.parameters)
  const { timingsMs, lap } = stopwatch()
  report({ fraction: 0, stage: 'Reading' })
  const model = await readModelFile(request.model, LESION_MODEL)
  const isWanted = ({ name }: ChannelSource): boolean =>
    !request.ignoreExtraChannels || model.channels.some((channel) => channel.name === name)
  const sources = [request.image, ...(request.channels ?? [])].filter(isWanted)
  const order = await blame(request.model, () =>
    matchChannels(
      model,
      sources.map(({ name }) => name),
    ),
  )
  refuseSwapped(
    model,
    order.map((index) => sources[index]),
  )
  const { channels, warnings } = await readChannels(sources, request.acceptGaps)
  const modalities = order.map((index) => modalityOf(sources[index].name, channels[index].modality, request.modality))
  await blame(request.model, () => checkScan(model, channels[0].volume, modalities))
  const masked = request.mask && (await readMask(request.mask, channels[0]))
  warnings.push(...(masked?.warnings ?? (model.masked ? [NO_MASK] : [])))
  const volumes = order.map((index) => channels[index].volume)
  lap('read')

  report({ fraction: 0.3, stage: 'Finding lesions' })
  const input = { channels: volumes, mask: masked?.mask }
  const prediction = await blame(sources[0].path, () => predictLesions(compute, model, input, parameters))
  lap('predict')

  report({ fraction: 0.8, stage: 'Measuring' })
  const inputs = volumes.map((volume, index) => recordInput(model.channels[index].name, volume))
  if (masked) inputs.push(recordInput('mask', masked.mask))
  const modelCrc32 = checksumOf(await readFile(request.model))
  const facts = {
    method: 'forest',
    parameters: { ...parameters, modelCrc32 },
    inputs,
    warnings: [...new Set(warnings)],
    timingsMs,
  }
  return writeLesions(request.out, prediction, facts, Boolean(request.save?.includes('probabilities')))
})

/** Unnamed images are taken in the model's order, which is a slip where a file is called after another of its channels. */
function refuseSwapped({ channels }: ModelSummary, inModelOrder: readonly ChannelSource[]): void {
  for (const [index, { name, path }] of inModelOrder.entries()) {
    const words = basename(path)
      .toLowerCase()
      .split(/[^a-z\d]+/)
    const meant = channels.filter((channel) => words.includes(channel.name))
    if (name || meant.length === 0 || meant.includes(channels[index])) continue
    const order = channels.map((channel) => channel.name).join(', ')
    throw new InputError(
      `${path}: it would be taken as ${channels[index].name}, since the model's order is ${order}; name it, as in ${meant[0].name}=FILE`,
    )
  }
}
