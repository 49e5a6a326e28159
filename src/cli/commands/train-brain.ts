import { BRAIN_LABELS } from '../../core/volume/label-tables.ts'
import type trainBrain from '../../native-worker/jobs/train-brain.ts'
import { runWithProgress, type AddCommand } from '../command.ts'
import { printJson, printTable, printWarnings } from '../terminal.ts'
import { channelsOption, prepareTraining, trainCommand, type TrainOptions } from '../train-command.ts'

const addTrainBrain: AddCommand = ({ train }) =>
  trainCommand(train, 'brain')
    .description(
      'learn the tissue interaction and the geometric prior; the first case should be a whole, upright brain',
    )
    .addOption(channelsOption())
    .action(async (folders: string[], options: TrainOptions) => {
      const cases = await prepareTraining(folders, options)
      const report = await runWithProgress<typeof trainBrain>(
        'train-brain',
        { cases, out: options.out },
        options.threads,
      )
      printWarnings(report.warnings)
      if (options.json) return printJson(report)
      const names = BRAIN_LABELS.map(({ name }) => name)
      printTable([
        ['Interaction', ...names],
        ...report.interaction.map((row, k) => [names[k], ...row.map((value) => value.toFixed(2))]),
      ])
      console.log(
        `\nLearnt from ${report.caseCount} cases, ${report.wholeHead ? 'with' : 'without'} a whole-head prior.`,
      )
    })

export default addTrainBrain
