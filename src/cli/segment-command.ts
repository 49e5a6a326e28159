import { existsSync } from 'node:fs'
import { Option, type Command } from 'commander'
import { z } from 'zod'
import { isUnscaled } from '../core/volume/volume.ts'
import { refuseOccupied, writeIntoFolder } from '../formats/atomic-folder.ts'
import { runJson } from '../formats/run-json.ts'
import type { Job, RequestOf, ResultOf } from '../native-worker/job.ts'
import type { ChannelSource } from '../native-worker/segmentation/inputs.ts'
import type { RunRecord } from '../native-worker/segmentation/result.ts'
import { runWithProgress } from './command.ts'
import { filesToReplace, LABELS_FILE } from './earlier-result.ts'
import { addParameterOptions, parsedBy, splitList, threadsOption } from './options.ts'
import { printTable, printWarnings } from './terminal.ts'

/** The options that every `segment` command has. */
export interface SegmentOptions {
  out: string
  force?: boolean
  json?: boolean
  series?: string
  modality?: string
  acceptGaps?: boolean
  save?: string[]
  threads?: number
}

export function modalityOption(): Option {
  return new Option('--modality <name>', 'MR, CT or US, where the file does not say').argParser(
    parsedBy(z.enum(['MR', 'CT', 'US']), (text) => text.toUpperCase()),
  )
}

export function segmentCommand(
  parent: Command,
  name: string,
  parameters: z.ZodObject,
  maps: readonly [string, ...string[]],
): Command {
  const command = parent
    .command(name)
    .argument('<image>', 'a DICOM folder or file, or a volume file')
    .requiredOption('--out <dir>', 'the folder for labels.nii.gz and run.json')
    .option('--force', 'overwrite an earlier result')
    .option('--json', 'print run.json instead of a table')
    .option('--series <which>', 'the number or name in `lamina info`, where the input holds several volumes')
    .addOption(modalityOption())
    .option('--accept-gaps', 'segment even where slices are missing')
    .option('--save <list>', `more maps to write: ${maps.join(', ')}`, parsedBy(z.array(z.enum(maps)), splitList))
    .addOption(threadsOption())
  return addParameterOptions(command, parameters)
}

/** `FILE` or `NAME=FILE`. A file that really has an equals sign in its name, as in `a=b.nii`, is taken as it is. */
function parseChannel(text: string): ChannelSource {
  const named = existsSync(text) ? null : /^([\w-]+)=(.+)$/s.exec(text)
  return named ? { name: named[1].toLowerCase(), path: named[2] } : { path: text }
}

export const sourceOf = (path?: string): ChannelSource | undefined => (path === undefined ? undefined : { path })

export interface ChannelOptions {
  channel?: ChannelSource[]
  mask?: string
}

export function addChannelOptions(command: Command): Command {
  const collect = (text: string, earlier: ChannelSource[] = []): ChannelSource[] => [...earlier, parseChannel(text)]
  return command
    .option('--channel <[name=]image>', 'another contrast of the same patient; may be repeated', collect)
    .option('--mask <image>', 'segment only where this is above zero')
}

type SegmentJob = Job<string, never, RunRecord>

/** Runs a `segment-*` job with the common options, and prints its warnings and volumes. */
export async function runSegmentation<J extends SegmentJob>(
  name: J['name'],
  image: string,
  { out, force, json, series, modality, acceptGaps, save, threads }: SegmentOptions,
  particular: Omit<RequestOf<J>, 'image' | 'out'>,
): Promise<ResultOf<J>> {
  const common = { image: { ...parseChannel(image), series }, modality, acceptGaps, save }
  if (!force) refuseOccupied(out)
  // Asked now as well, so that a refusal comes before the work.
  filesToReplace(out, [LABELS_FILE])
  const { result: record }: { result: RunRecord } = await writeIntoFolder(
    out,
    (staging) => runWithProgress<J>(name, { ...common, ...particular, out: staging } as RequestOf<J>, threads),
    (names) => filesToReplace(out, names),
  )
  printWarnings(record.warnings)
  if (json) process.stdout.write(runJson(record))
  else printVolumes(record)
  return record as ResultOf<J>
}

function printVolumes({ volumes, inputs: [image] }: RunRecord): void {
  const pixels = isUnscaled(image)
  printTable([
    ['Label', 'Structure', pixels ? 'Pixels' : 'ml'],
    ...volumes.map((row) => [String(row.label), row.name, pixels ? String(row.voxels) : row.volumeMl.toFixed(1)]),
  ])
}
