import { basename, dirname } from 'node:path'
import { Option, type Command } from 'commander'
import {
  EXPORT_FORMATS,
  exportOptionsSchema,
  type ExportFormat,
  type ExportOptions,
} from '../../core/export-options.ts'
import type exportJob from '../../native-worker/jobs/export.ts'
import { runWithProgress, type AddCommand } from '../command.ts'
import { LABELS_FILE, runRecordIn } from '../earlier-result.ts'
import { addParameterOptions } from '../options.ts'
import { printJson, printNotes, printWarnings } from '../terminal.ts'

interface Options extends Partial<ExportOptions> {
  source: string
  series?: string
  format: ExportFormat
  out: string
  labels?: string
  side?: 'left' | 'right'
  reviewed?: boolean
  reference?: string
  force?: boolean
  json?: boolean
}

async function run(labels: string, given: Options, command: Command): Promise<void> {
  const { format, side, reviewed, reference } = given
  const isDocument = format === 'report' || format === 'csv'
  for (const option of command.options) {
    const key = option.attributeName() as keyof ExportOptions | 'reference'
    const applies =
      key === 'reference'
        ? isDocument
        : !(key in exportOptionsSchema.shape) || EXPORT_FORMATS[format].options.includes(key)
    if (!applies && command.getOptionValueSource(key) === 'cli')
      command.error(`error: ${option.long} does not apply to ${format}`)
  }
  const request = {
    labels: { path: labels },
    source: { path: given.source, series: given.series },
    reference: reference ? { path: reference } : undefined,
    run: isDocument && basename(labels) === LABELS_FILE ? runRecordIn(dirname(labels)) : undefined,
    labelTable: given.labels,
    info: { ...(side && { side }), ...(reviewed && { reviewed }) },
    format,
    options: given,
    out: given.out,
    overwrite: given.force,
  }
  const result = await runWithProgress<typeof exportJob>(
    'export',
    request,
    format === 'stl' || isDocument ? undefined : 1,
  )
  printWarnings(result.warnings)
  if (given.json) return printJson(result)
  printNotes(result.notes)
  for (const file of result.files) console.log(file)
}

const addExport: AddCommand = ({ program }) => {
  const command = program
    .command('export')
    .description('write a segmentation for planning systems, or a report of it')
    .argument('<labels>', 'a label file, DICOM SEG or RTSTRUCT')
    .requiredOption('--source <image>', 'the scan that was segmented; for DICOM formats, its DICOM files')
    .addOption(
      new Option('--format <name>', 'what to write').choices(Object.keys(EXPORT_FORMATS)).makeOptionMandatory(),
    )
    .requiredOption('--out <path>', 'the file to write; for stl, a folder')
    .option('--series <which>', 'the number or name in `lamina info`, where the source holds several volumes')
    .option('--labels <table>', 'names for labels that have none: brain, knee or a table file')
    .addOption(new Option('--side <side>', 'the side, where the labels do not say').choices(['left', 'right']))
    .option('--reviewed', 'state that the result has been reviewed')
    .option('--reference <labels>', 'a segmentation to compare with, in a report or table')
    .option('--force', 'overwrite an earlier export')
    .option('--json', 'print the files, notes and warnings as JSON')
  addParameterOptions(command, exportOptionsSchema).action(run)
}

export default addExport
