import { existsSync, mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Command } from 'commander'
import { InputError } from '../core/errors.ts'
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
    .option('--channels <list>', 'the images to use, such as flair,t1 (default: all, alphabetically)', splitList)
    .option('--force', 'overwrite an earlier model')
    .option('--json', 'print the report as JSON')
    .addOption(threadsOption())
}

/** Finds the files of every case and makes way for the model, so that a slip shows before any training is done. */
export async function prepareTraining(
  folders: string[],
  { out, channels, force }: TrainOptions,
): Promise<CaseSource[]> {
  if (!force && existsSync(out)) throw new InputError(`${out}: the file exists; give --force to overwrite it`)
  const { findCase } = await import('../native-worker/training/cases.ts')
  const cases: CaseSource[] = []
  for (const folder of folders) cases.push(await findCase(folder, channels))
  mkdirSync(dirname(out), { recursive: true })
  return cases
}
