export interface MetricDefinition<Key extends string = MetricKey> {
  key: Key
  title: string
  unit: '' | 'mm' | 'ml' | '%'
  decimals: number
  /** Thickness is measured on knee cartilage only, and lesions are counted only on request. */
  group: 'overlap' | 'volume' | 'surface' | 'thickness' | 'lesions'
  definition: string
}

function group<const Key extends string>(
  name: MetricDefinition<Key>['group'],
  rows: [key: Key, title: string, unit: MetricDefinition<Key>['unit'], decimals: number, definition: string][],
): MetricDefinition<Key>[] {
  return rows.map(([key, title, unit, decimals, definition]) => ({
    key,
    title,
    unit,
    decimals,
    group: name,
    definition,
  }))
}

const BOUNDARY = 'A boundary voxel has a face neighbour outside the label; distances run between voxel centres.'

// prettier-ignore
const ALL = [
  ...group('overlap', [
    ['dice', 'Dice', '', 3, 'Twice the shared volume over the sum of both volumes: 1 is identical, 0 is no overlap.'],
    ['jaccard', 'Jaccard', '', 3, 'The shared volume over the volume that either one covers.'],
    ['kappa', 'Kappa', '', 3, "Cohen's kappa: agreement on each voxel of the reference's grid, beyond that expected by chance."],
    ['sensitivity', 'Sensitivity', '', 3, 'The share of the reference that the test covers.'],
    ['precision', 'Precision', '', 3, 'The share of the test that lies in the reference.'],
  ]),
  ...group('volume', [
    ['referenceMl', 'Reference', 'ml', 2, "The reference's volume, counted on its own grid."],
    ['testMl', 'Test', 'ml', 2, "The test's volume, counted on its own grid."],
    ['volumeDifferenceMl', 'Difference', 'ml', 2, "The test's volume minus the reference's."],
    ['volumeDifferencePercent', 'Difference', '%', 1, "The difference in volume, as a share of the reference's."],
  ]),
  ...group('surface', [
    ['hausdorffMm', 'Hausdorff', 'mm', 2, `The largest distance from either boundary to the other. ${BOUNDARY}`],
    ['hd95Mm', 'HD95', 'mm', 2, 'The 95th percentile of the distances from one boundary to the other, in the direction where it is larger.'],
    ['assdMm', 'Mean distance', 'mm', 2, 'The mean distance to the other boundary, over the boundary voxels of both (ASSD).'],
  ]),
  ...group('thickness', [
    ['referenceThicknessMm', 'Reference thickness', 'mm', 2, "The mean thickness of the reference's cartilage."],
    ['testThicknessMm', 'Test thickness', 'mm', 2, "The mean thickness of the test's cartilage."],
    ['thicknessDifferenceMm', 'Thickness difference', 'mm', 2, "The test's mean thickness minus the reference's."],
  ]),
  ...group('lesions', [
    ['referenceLesions', 'Reference lesions', '', 0, 'The separate parts of the reference. Voxels that touch at a face, edge or corner are one lesion.'],
    ['testLesions', 'Test lesions', '', 0, 'The separate parts of the test.'],
    ['missedLesions', 'Missed', '', 0, 'Lesions of the reference that share no voxel with the test.'],
    ['falseLesions', 'False', '', 0, 'Lesions of the test that share no voxel with the reference.'],
    ['lesionSensitivity', 'Lesion sensitivity', '', 3, "The share of the reference's lesions that are not missed."],
    ['lesionPrecision', 'Lesion precision', '', 3, "The share of the test's lesions that are not false."],
    ['lesionF1', 'Lesion F1', '', 3, 'The harmonic mean of lesion sensitivity and lesion precision.'],
  ]),
]

export type MetricKey = (typeof ALL)[number]['key']

/** A figure is null where it has no meaning, as a distance to a missing label has not, and absent if not measured. */
export type Figures = Partial<Record<MetricKey, number | null>>

export const METRICS: MetricDefinition[] = ALL

/** The metrics that at least one of the rows has. */
export function metricsIn(rows: readonly Figures[]): MetricDefinition[] {
  return METRICS.filter(({ key }) => rows.some((row) => row[key] !== undefined))
}

/** The figures in tables narrow enough for a page or a terminal, each with the rows that have them. */
export function metricBlocks<Row extends Figures>(
  rows: readonly Row[],
): { metrics: MetricDefinition[]; rows: Row[] }[] {
  return [['overlap', 'surface'], ['volume'], ['thickness'], ['lesions']].flatMap((groups) => {
    const metrics = metricsIn(rows).filter((metric) => groups.includes(metric.group))
    return metrics.length > 0 ? { metrics, rows: rows.filter((row) => row[metrics[0].key] !== undefined) } : []
  })
}

export function metricHeading({ title, unit }: MetricDefinition): string {
  return unit ? `${title} (${unit})` : title
}

export function formatFigure(row: Figures, { key, decimals }: MetricDefinition): string {
  return row[key]?.toFixed(decimals).replace(/^-(?=[0.]+$)/, '') ?? '-'
}

export function ratio(part: number, whole: number): number | null {
  return whole === 0 ? null : part / whole
}
