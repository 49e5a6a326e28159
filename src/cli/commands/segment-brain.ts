import { BRAIN_MAPS, brainParametersSchema } from '../../core/brain/parameters.ts'
import type segmentBrain from '../../native-worker/jobs/segment-brain.ts'
import type { AddCommand } from '../command.ts'
import {
  addChannelOptions,
  runSegmentation,
  segmentCommand,
  sourceOf,
  type ChannelOptions,
  type SegmentOptions,
} from '../segment-command.ts'

interface Options extends SegmentOptions, ChannelOptions {
  model?: string
}

const addSegmentBrain: AddCommand = ({ segment }) =>
  addChannelOptions(segmentCommand(segment, 'brain', brainParametersSchema, BRAIN_MAPS))
    .description('segment CSF, grey and white matter; without a mask, find the brain first')
    .option('--model <file>', 'a model from `lamina train brain`, instead of the shipped one')
    .action(async (image: string, options: Options) => {
      await runSegmentation<typeof segmentBrain>('segment-brain', image, options, {
        channels: options.channel,
        mask: sourceOf(options.mask),
        model: options.model,
        parameters: brainParametersSchema.parse(options),
      })
    })

export default addSegmentBrain
