import { LESION_MAPS, lesionParameters } from '../../core/lesion/parameters.ts'
import type segmentLesion from '../../native-worker/jobs/segment-lesion.ts'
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
  model: string
}

const addSegmentLesion: AddCommand = ({ segment }) =>
  addChannelOptions(segmentCommand(segment, 'lesion', lesionParameters, LESION_MAPS))
    .description('find lesions with a model from `lamina train lesion`')
    .requiredOption('--model <file>', 'the model')
    .action(async (image: string, options: Options) => {
      const { details } = await runSegmentation<typeof segmentLesion>('segment-lesion', image, options, {
        model: options.model,
        channels: options.channel,
        mask: sourceOf(options.mask),
        parameters: lesionParameters.parse(options),
      })
      if (!options.json) console.log(`\nLesions: ${details.lesionCount}, at a threshold of ${details.threshold}`)
    })

export default addSegmentLesion
