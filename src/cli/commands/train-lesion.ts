import { trainingParameters } from '../../core/lesion/parameters.ts'
import { mean } from '../../core/numbers.ts'
import type { default as trainLesion, TrainingReport } from '../../native-worker/jobs/train-lesion.ts'
import { runWithProgress, type AddCommand } from '../command.ts'
import { addParameterOptions } from '../options.ts'
import { modalityOption } from '../segment-command.ts'
import { printJson, printTable, printWarnings } from '../terminal.ts'
import { channelsOption, prepareTraining, trainCommand, type TrainOptions } from '../train-command.ts'

const FEATURES_SHOWN = 10

const addTrainLesion: AddCommand = ({ train }) =>
  addParameterOptions(trainCommand(train, 'lesion'), trainingParameters)
    .description('train a random forest on cases with labelled lesions')
    .addOption(channelsOption())
    .addOption(modalityOption())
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

function printReport({ training: { importance, dice }, caseNames }: TrainingReport): void {
  const features = importance
    .slice(0, FEATURES_SHOWN)
    .map(({ feature, share }) => [feature, `${(100 * share).toFixed(1)}%`])
  printTable([['Feature', 'Importance'], ...features])
  if (!dice) return
  console.log()
  printTable([
    ['Case left out', 'Dice'],
    ...dice.map((value, index) => [caseNames[index], value.toFixed(3)]),
    ['Mean', mean(dice).toFixed(3)],
  ])
}

export default addTrainLesion
