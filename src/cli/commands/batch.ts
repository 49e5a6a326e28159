import { resolve } from 'node:path'
import { InvalidArgumentError, type Command } from 'commander'
import type { BatchPlanRequest } from '../../native-worker/jobs/batch-plan.ts'
import type { BatchSettings, Workflow } from '../../native-worker/batch/subject.ts'
import { DEFAULT_LIMIT_MINUTES, limitMinutesSchema } from '../../service/time-limit.ts'
import type { RunOptions } from '../batch-run.ts'
import type { AddCommand } from '../command.ts'
import { parsedBy, splitList } from '../options.ts'

type Options = RunOptions &
  Omit<BatchSettings, 'workflow' | 'parameters'> &
  Omit<BatchPlanRequest, 'input' | 'settings'>

/** Options of `segment` that name one subject's files, or that mean something else here. */
const NOT_TAKEN_OVER = ['out', 'force', 'json', 'channel', 'mask', 'bones', 'guide']

function parseShard(text: string): BatchPlanRequest['shard'] {
  const [, index, count] = (/^(\d+)\/(\d+)$/.exec(text) ?? []).map(Number)
  if (!(index >= 1 && index <= count)) throw new InvalidArgumentError('Write I/N, with I from 1 to N.')
  return { index, count }
}

/** `lamina batch NAME` takes the options of `lamina segment NAME`. */
function addWorkflow(batch: Command, single: Command): void {
  const command = batch
    .command(single.name())
    .description(`run \`segment ${single.name()}\` on every subject`)
    .argument('<cohort>', 'a folder of subjects, a BIDS tree or a CSV list')
    .requiredOption('--out <dir>', 'the folder of results; an earlier run in it is resumed')
    .option('--channels <list>', "which of a subject's images to use, such as flair,t1", (text) =>
      splitList(text.toLowerCase()),
    )
    .option('--references <dir>', 'for BIDS: the derivative whose _dseg files to compare with')
    .option('--shard <I/N>', 'run only every Nth subject, from the Ith; then use `batch merge`', parseShard)
    .option(
      '--timeout <minutes>',
      'give up on a subject after this long',
      parsedBy(limitMinutesSchema, Number),
      DEFAULT_LIMIT_MINUTES,
    )
    .option('--force', 'run finished subjects again, or overwrite results of other settings')
    .option('--json', 'print the outcome as JSON')
  for (const option of single.options) if (!NOT_TAKEN_OVER.includes(option.attributeName())) command.addOption(option)

  command.action(async (input: string, options: Options) => {
    const { out, references, shard, force, timeout, threads, json, ...common } = options
    const { channels, model, series, modality, acceptGaps, save, ...rest } = common
    const parameters = Object.fromEntries(
      Object.entries(rest).filter(([key]) => command.getOptionValueSource(key) === 'cli'),
    )
    const settings = {
      workflow: single.name() as Workflow,
      parameters,
      channels,
      model: model && resolve(model),
      series,
      modality,
      acceptGaps,
      save,
    }
    const { runBatch } = await import('../batch-run.ts')
    await runBatch({ input, references, settings, out, shard, force }, { timeout, threads, json })
  })
}

const addBatch: AddCommand = ({ program, segment }) => {
  const batch = program
    .command('batch')
    .description('segment a cohort with `batch brain`, `batch knee` or `batch lesion`')
  batch
    .command('merge')
    .description('gather the results of all shards into one table and contact sheet')
    .argument('<dir>', 'the --out folder that the shards shared')
    .option('--json', 'print the outcome as JSON')
    .action(async (out: string, { json }: { json?: boolean }) => (await import('../batch-run.ts')).summarise(out, json))
  // By then the `segment` commands have all been added.
  program.hook('preSubcommand', (_, chosen) => {
    if (chosen === batch) for (const single of segment.commands) addWorkflow(batch, single)
  })
}

export default addBatch
