import { Option } from 'commander'
import { LESION_MAPS, lesionParameters, trainingParameters } from '../../core/lesion/parameters.ts'
import type segmentLesion from '../../native-worker/jobs/segment-lesion.ts'
import type { default as trainLesion, TrainingReport } from '../../native-worker/jobs/train-lesion.ts'
import type { ChannelSource } from '../../native-worker/segmentation/inputs.ts'
import { runWithProgress, type AddCommand } from '../command.ts'
import { addParameterOptions } from '../options.ts'
import { addChannelOptions, runSegmentation, segmentCommand, type SegmentOptions } from '../segment-command.ts'
import { printJson, printTable, printWarnings } from '../terminal.ts'
import { prepareTraining, trainCommand, type TrainOptions } from '../train-command.ts'

const FEATURES_SHOWN = 10

const addLesion: AddCommand = ({ segment, train }) => {
  addChannelOptions(segmentCommand(segment, 'lesion', lesionParameters, LESION_MAPS))
    .description('find lesions with a model from `lamina train lesion`')
    .requiredOption('--model <file>', 'the model')
    .action(
      async (image: string, options: SegmentOptions & { model: string; channel?: ChannelSource[]; mask?: string }) => {
        // A picture is done before another thread has started.
        if (/\.(png|jpe?g)$/i.test(image)) options.threads ??= 1
        const { details } = await runSegmentation<typeof segmentLesion>('segment-lesion', image, options, {
          model: options.model,
          channels: options.channel,
          mask: options.mask === undefined ? undefined : { path: options.mask },
          parameters: lesionParameters.parse(options),
        })
        if (!options.json) console.log(`\nLesions: ${details.lesionCount}, at a threshold of ${details.threshold}`)
      },
    )

  addParameterOptions(trainCommand(train, 'lesion'), trainingParameters)
    .description('train a random forest on cases with labelled lesions')
    .addOption(new Option('--modality <name>', 'where the files do not say').choices(['MR', 'CT', 'US']))
    .action(async (folders: string[], options: TrainOptions & { modality?: string }) => {
      const { out, modality, threads } = options
      const request = {
        cases: await prepareTraining(folders, options),
        modality,
        parameters: trainingParameters.parse(options),
        out,
      }
      const report = await runWithProgress<typeof trainLesion>('train-lesion', request, threads)
      printWarnings(report.warnings)
      if (options.json) printJson(report)
      else printReport(report)
    })
}

function printReport({ training: { importance, dice }, caseNames }: TrainingReport): void {
  const features = importance
    .slice(0, FEATURES_SHOWN)
    .map(({ feature, share }) => [feature, `${(100 * share).toFixed(1)}%`])
  printTable([['Feature', 'Importance'], ...features])
  if (!dice) return
  const mean = dice.reduce((sum, value) => sum + value) / dice.length
  console.log()
  printTable([
    ['Case left out', 'Dice'],
    ...dice.map((value, index) => [caseNames[index], value.toFixed(3)]),
    ['Mean', mean.toFixed(3)],
  ])
}

export default addLesion
