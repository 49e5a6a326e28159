import { Option } from 'commander'
import { KNEE_MAPS, kneeParameters } from '../../core/knee/parameters.ts'
import type segmentKnee from '../../native-worker/jobs/segment-knee.ts'
import type { AddCommand } from '../command.ts'
import { runSegmentation, segmentCommand, sourceOf, type SegmentOptions } from '../segment-command.ts'
import { printTable } from '../terminal.ts'

interface Options extends SegmentOptions {
  bones?: string
  guide?: string
  model?: string
}

const addSegmentKnee: AddCommand = ({ segment }) =>
  segmentCommand(segment, 'knee', kneeParameters, KNEE_MAPS)
    .description('femur, tibia, patella and their cartilage, with thickness per compartment')
    .option('--bones <labels>', 'take the bones from this label map: 1 femur, 3 tibia, 5 patella')
    .addOption(
      new Option(
        '--guide <labels>',
        'marks for the bones to agree with: 1, 3, 5, or any other value for no bone',
      ).conflicts('bones'),
    )
    .option('--model <file>', 'a model from `lamina train knee`, instead of the built-in one')
    .action(async (image: string, options: Options) => {
      const { details } = await runSegmentation<typeof segmentKnee>('segment-knee', image, options, {
        parameters: kneeParameters.parse(options),
        bones: sourceOf(options.bones),
        guide: sourceOf(options.guide),
        model: options.model,
      })
      if (options.json) return
      const doubt = details.thicknessReliable ? '' : ' (unreliable)'
      console.log()
      printTable([
        [`Cartilage, ${details.side} knee`, 'ml', `Thickness mm${doubt}`, `Denuded mm²${doubt}`],
        ...details.compartments.map((row) => [
          row.name,
          row.volumeMl.toFixed(2),
          row.meanThicknessMm.toFixed(2),
          row.denudedAreaMm2.toFixed(0),
        ]),
      ])
    })

export default addSegmentKnee
