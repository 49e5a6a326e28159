import { mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { Option, type Command } from 'commander'
import { refuseExisting } from '../formats/atomic-file.ts'
import type { CaseSource } from '../native-worker/training/cases.ts'
import { splitList, threadsOption } from './options.ts'

/** The options that every `train` command has. */
export interface TrainOptions {
  out: string
  channels?: string[]
  force?: boolean
  json?: boolean
  threads?: number
}

export function trainCommand(parent: Command, name: string): Command {
  return parent
    .command(name)
    .argument('<case...>', 'folders that hold <channel>.<ext>, labels.<ext> and optionally mask.<ext>')
    .requiredOption('--out <file>', 'the model file to write')
    .option('--force', 'overwrite an earlier model')
    .option('--json', 'print the report as JSON')
    .addOption(threadsOption())
}

export function channelsOption(): Option {
  return new Option(
    '--channels <list>',
    'the images to use, such as flair,t1 (default: all, alphabetically)',
  ).argParser(splitList)
}

/** Finds the files of every case and makes way for the model, so that a slip shows before any training is done. */
export async function prepareTraining(
  folders: string[],
  { out, channels, force }: TrainOptions,
): Promise<CaseSource[]> {
  if (!force) refuseExisting(out)
  const { findCase } = await import('../native-worker/training/cases.ts')
  const cases: CaseSource[] = []
  for (const folder of folders) cases.push(await findCase(folder, channels))
  mkdirSync(dirname(out), { recursive: true })
  return cases
}
