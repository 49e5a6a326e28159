import type trainKnee from '../../native-worker/jobs/train-knee.ts'
import { runWithProgress, type AddCommand } from '../command.ts'
import { printJson, printTable, printWarnings } from '../terminal.ts'
import { prepareTraining, trainCommand, type TrainOptions } from '../train-command.ts'

const addTrainKnee: AddCommand = ({ train }) =>
  trainCommand(train, 'knee')
    .description("learn the bones' shapes and their cartilage's prior from label maps; images are not needed")
    .action(async (folders: string[], options: TrainOptions) => {
      const cases = await prepareTraining(folders, { ...options, channels: [] })
      const report = await runWithProgress<typeof trainKnee>('train-knee', { cases, out: options.out }, options.threads)
      printWarnings(report.warnings)
      if (options.json) return printJson(report)
      const left = report.cases.filter(({ side }) => side === 'left').length
      console.log(`${report.cases.length - left} right and ${left} left knees. The prior alone, on cases left out:\n`)
      printTable([
        ['Structure', 'Primitives', 'Explained', 'Dice', ''],
        ...report.structures.flatMap(({ name, combinations }) =>
          combinations.map(({ primitives, explained, dice, chosen }) => [
            name,
            primitives.join(', '),
            `${(100 * explained).toFixed(1)}%`,
            dice.toFixed(3),
            chosen ? 'picked' : '',
          ]),
        ),
      ])
    })

export default addTrainKnee
