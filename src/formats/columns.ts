import {
  formatFigure,
  metricHeading,
  METRICS,
  type Figures,
  type MetricDefinition,
} from '../core/metrics/definitions.ts'
import type { Measurement } from '../core/metrics/measurements.ts'
import { PIXELS_PER_UNIT, pixelName, scaled } from './pixel-units.ts'

/** A figure as tables give it. */
export interface Column extends Pick<MetricDefinition, 'key' | 'title' | 'group' | 'definition'> {
  /** In CSV and JSON, where it ends in the unit. */
  name: string
  unit: string
  heading: string
  value(row: Figures): number | null | undefined
  text(row: Figures): string
}

/** For an `unscaled` picture, lengths and volumes become pixels. */
export function columnOf(metric: MetricDefinition, unscaled: boolean, name: string = metric.key): Column {
  const { key, title, unit, decimals } = metric
  if (!unscaled || !(unit in PIXELS_PER_UNIT)) {
    const heading = metricHeading(metric)
    return { ...metric, name, heading, value: (row) => row[key], text: (row) => formatFigure(row, metric) }
  }
  const value: Column['value'] = (row) => row[key] && scaled(row[key], PIXELS_PER_UNIT[unit])
  return {
    ...metric,
    name: pixelName(name),
    unit: 'px',
    heading: `${title} (px)`,
    definition: metric.definition.replaceAll('volume', 'area').replaceAll('voxel', 'pixel'),
    value,
    text: (row) => formatFigure({ [key]: value(row) }, { ...metric, decimals: unit === 'ml' ? 0 : decimals }),
  }
}

/** A structure's own size is the test's side of its comparison, which it need not have. */
export function figuresOf({ comparison, volumeMl, thicknessMm }: Partial<Measurement>): Figures {
  return { ...comparison, testMl: volumeMl, testThicknessMm: thicknessMm }
}

/** For the `figuresOf` a structure: its size, its thickness, and then its agreement with a reference. */
export function measurementColumns(unscaled: boolean): Column[] {
  const renamed = (key: Column['key'], title: string, name: string): Column =>
    columnOf({ ...METRICS.find((metric) => metric.key === key)!, title }, unscaled, name)
  const own = [
    renamed('testMl', unscaled ? 'Area' : 'Volume', 'volumeMl'),
    renamed('testThicknessMm', 'Mean thickness', 'thicknessMm'),
  ]
  const others = METRICS.filter(({ key }) => own.every((column) => column.key !== key))
  return [...own, ...others.map((metric) => columnOf(metric, unscaled))]
}

/** The figures that `row` has, under the columns' names. */
export function namedValues(row: Figures, columns: readonly Column[]): Record<string, number | null | undefined> {
  return Object.fromEntries(
    columns.filter(({ key }) => row[key] !== undefined).map((column) => [column.name, column.value(row)]),
  )
}
