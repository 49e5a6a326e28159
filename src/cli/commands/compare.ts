import { InvalidArgumentError, Option, type Command } from 'commander'
import type { LabelPair } from '../../core/metrics/pairing.ts'
import { refuseExisting } from '../../formats/atomic-file.ts'
import type compare from '../../native-worker/jobs/compare.ts'
import type consensus from '../../native-worker/jobs/consensus.ts'
import { runWithProgress, type AddCommand } from '../command.ts'
import { threadsOption } from '../options.ts'
import { printJson, printWarnings } from '../terminal.ts'

interface CompareOptions {
  json?: boolean
  csv?: boolean
  labels?: string
  source?: string
  map?: LabelPair[]
  lesions?: boolean
  slices?: boolean
  consensus?: string
  force?: boolean
  threads?: number
}

/** `1=3,2=4+5`: the reference's numbers on the left, the test's on the right. */
function parsePairs(text: string): LabelPair[] {
  return text.split(',').map((item) => {
    const sides = item.split('=').map((side) => side.split('+').map(Number))
    if (sides.length !== 2 || !sides.flat().every((value) => Number.isInteger(value) && value > 0 && value < 65536)) {
      throw new InvalidArgumentError('Write pairs of label numbers, as in 1=3,2=4+5.')
    }
    return { reference: sides[0], test: sides[1] }
  })
}

async function run(
  first: string,
  second: string,
  more: string[],
  options: CompareOptions,
  command: Command,
): Promise<void> {
  const paths = [first, second, ...more]
  const misplaced = (more.length > 0 ? (['map', 'lesions', 'slices'] as const) : (['consensus'] as const)).find(
    (key) => options[key],
  )
  if (misplaced)
    command.error(`error: --${misplaced} needs ${more.length > 0 ? 'exactly two' : 'three or more'} segmentations`)
  if (options.consensus && !/\.nii(\.gz)?$/.test(options.consensus))
    command.error('error: --consensus takes a .nii.gz file')
  if (options.consensus && !options.force) refuseExisting(options.consensus)
  const segmentations = paths.map((path) => ({ path }))
  const common = { labelTable: options.labels, source: options.source ? { path: options.source } : undefined }
  const { comparisonJson, printAgreement, printComparison } = await import('../comparison-tables.ts')
  if (more.length > 0) {
    const agreement = await runWithProgress<typeof consensus>(
      'consensus',
      { ...common, segmentations, out: options.consensus },
      1,
    )
    printWarnings(agreement.warnings)
    return options.json
      ? printJson({ segmentations: paths, ...agreement })
      : printAgreement(agreement, paths, options.csv)
  }
  const [reference, test] = segmentations
  const request = { ...common, reference, test, pairs: options.map, lesions: options.lesions, slices: options.slices }
  const comparison = await runWithProgress<typeof compare>('compare', request, options.threads)
  printWarnings(comparison.warnings)
  return options.json ? printJson(comparisonJson(comparison)) : printComparison(comparison, options.csv)
}

const addCompare: AddCommand = ({ program }) =>
  program
    .command('compare')
    .description('measure how well segmentations of one scan agree')
    .argument('<reference>', 'a label file, DICOM SEG or RTSTRUCT')
    .argument('<test>', 'the segmentation to judge')
    .argument('[more...]', 'with three or more, prints pairwise Dice and agreement with a STAPLE consensus')
    .option('--json', 'print JSON')
    .addOption(new Option('--csv', 'print CSV').conflicts('json'))
    .option('--labels <table>', 'names for labels that have none: brain, knee or a table file')
    .option('--map <pairs>', 'which labels to compare, as reference=test: 1=3,2=4+5', parsePairs)
    .option('--lesions', 'count found, missed and false lesions')
    .option('--slices', 'give the disagreement in each slice of the reference')
    .option('--source <image>', 'the scan, where the reference is an RTSTRUCT')
    .option('--consensus <file>', 'write the STAPLE consensus to this .nii.gz file')
    .option('--force', 'overwrite an earlier consensus')
    .addOption(threadsOption())
    .action(run)

export default addCompare
