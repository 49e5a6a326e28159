import { metricBlocks, metricsIn } from '../core/metrics/definitions.ts'
import { columnOf, namedValues } from '../formats/columns.ts'
import { formatCsv, type Cell } from '../formats/csv.ts'
import type { CompareResult } from '../native-worker/jobs/compare.ts'
import type { Agreement } from '../native-worker/jobs/consensus.ts'
import { printTable } from './terminal.ts'

function printCsv(rows: Cell[][]): void {
  process.stdout.write(formatCsv(rows, { bom: false }))
}

/** A picture's figures are named in pixels. Scripts count on the distances' usual keys, so those stay as well. */
export function comparisonJson({ labels, unscaled, ...rest }: CompareResult): unknown {
  const columns = metricsIn(labels).map((metric) => columnOf(metric, unscaled))
  const rows = labels.map((row) => {
    const { label, name, colour, pair, missing, hausdorffMm, hd95Mm, assdMm } = row
    return { label, name, colour, pair, missing, ...namedValues(row, columns), hausdorffMm, hd95Mm, assdMm }
  })
  return { labels: rows, lengthUnit: unscaled ? 'px' : 'mm', ...rest }
}

export function printComparison({ labels, slices, unscaled }: CompareResult, csv?: boolean): void {
  const columns = metricsIn(labels).map((metric) => columnOf(metric, unscaled))
  const sliceRows = slices && [
    ['slice', 'both', 'onlyReference', 'onlyTest'],
    ...slices.map(({ slice, both, onlyReference, onlyTest }) => [slice, both, onlyReference, onlyTest]),
  ]
  if (csv) {
    return printCsv(
      sliceRows ?? [
        ['label', 'name', 'missing', ...columns.map(({ name }) => name)],
        ...labels.map((row) => [row.label, row.name, row.missing, ...columns.map(({ value }) => value(row))]),
      ],
    )
  }
  if (labels.length === 0) console.log('Both segmentations are empty.')
  metricBlocks(labels).forEach((block, index) => {
    if (index > 0) console.log()
    const shown = block.metrics.map((metric) => columnOf(metric, unscaled))
    printTable([
      ['Label', 'Structure', ...shown.map(({ heading }) => heading)],
      ...block.rows.map((row) => [
        String(row.label),
        row.missing ? `${row.name} (not in ${row.missing})` : row.name,
        ...shown.map(({ text }) => text(row)),
      ]),
    ])
  })
  if (!sliceRows) return
  console.log()
  printTable([
    ['Slice', `${unscaled ? 'Pixels' : 'Voxels'} in both`, 'Only reference', 'Only test'],
    ...sliceRows.slice(1).map((row) => row.map(String)),
  ])
}

export function printAgreement({ labels }: Agreement, paths: string[], csv?: boolean): void {
  const rows = labels.flatMap(({ label, name, pairwiseDice, diceWithConsensus, sensitivity }) =>
    paths.map((path, rater) => ({
      names: [String(label), name, `${rater + 1}: ${path}`],
      figures: [...pairwiseDice[rater], diceWithConsensus[rater], sensitivity[rater]],
    })),
  )
  const header = [
    'Label',
    'Structure',
    'Segmentation',
    ...paths.map((_, rater) => `Dice with ${rater + 1}`),
    'Dice with consensus',
    'Sensitivity',
  ]
  if (csv) printCsv([header, ...rows.map(({ names, figures }) => [...names, ...figures])])
  else
    printTable([
      header,
      ...rows.map(({ names, figures }) => [...names, ...figures.map((value) => value?.toFixed(3) ?? '-')]),
    ])
}
