import type { Comparison } from '../core/metrics/comparison.ts'
import { formatFigure, metricBlocks, metricHeading, metricsIn } from '../core/metrics/definitions.ts'
import { formatCsv, type Cell } from '../formats/csv.ts'
import type { Agreement } from '../native-worker/jobs/consensus.ts'
import { printTable } from './terminal.ts'

function printCsv(rows: Cell[][]): void {
  process.stdout.write(formatCsv(rows, { bom: false }))
}

export function printComparison({ labels, slices }: Comparison, csv?: boolean): void {
  const metrics = metricsIn(labels)
  const sliceRows = slices && [
    ['slice', 'both', 'onlyReference', 'onlyTest'],
    ...slices.map(({ slice, both, onlyReference, onlyTest }) => [slice, both, onlyReference, onlyTest]),
  ]
  if (csv) {
    return printCsv(
      sliceRows ?? [
        ['label', 'name', 'missing', ...metrics.map(({ key }) => key)],
        ...labels.map((row) => [row.label, row.name, row.missing, ...metrics.map(({ key }) => row[key])]),
      ],
    )
  }
  if (labels.length === 0) console.log('Both segmentations are empty.')
  metricBlocks(labels).forEach((block, index) => {
    if (index > 0) console.log()
    printTable([
      ['Label', 'Structure', ...block.metrics.map(metricHeading)],
      ...block.rows.map((row) => [
        String(row.label),
        row.missing ? `${row.name} (not in ${row.missing})` : row.name,
        ...block.metrics.map((metric) => formatFigure(row, metric)),
      ]),
    ])
  })
  if (!sliceRows) return
  console.log()
  printTable([
    ['Slice', 'Voxels in both', 'Only reference', 'Only test'],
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
