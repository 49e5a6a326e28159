import type { Measurement } from '../core/metrics/measurements.ts'
import { figuresOf, measurementColumns, namedValues } from './columns.ts'
import { formatCsv, type Cell } from './csv.ts'

/** A row of CSV: some facts, then a structure's figures, if there are any. */
export interface MeasurementRecord {
  facts: Record<string, Cell>
  row?: Measurement
  unscaled: boolean
}

/** A row per structure, followed by one for each of its compartments. Has only the columns that some row fills. */
export function measurementCsv(records: readonly MeasurementRecord[]): string {
  const rows = records.flatMap(cellsOf)
  const [inMillimetres, inPixels] = [false, true].map(measurementColumns)
  const [volume, thickness, ...agreement] = inMillimetres.map(({ name }, at) => [name, inPixels[at].name])
  const figures = ['label', 'name', 'compartment', volume, thickness, 'denudedAreaMm2', 'missing', ...agreement].flat()
  const columns = [
    ...new Set([
      ...records.flatMap(({ facts }) => Object.keys(facts)),
      ...figures.filter((key) => rows.some((row) => row[key] !== undefined)),
    ]),
  ]
  return formatCsv([columns, ...rows.map((row) => columns.map((key) => row[key]))])
}

function cellsOf({ facts, row, unscaled }: MeasurementRecord): Record<string, Cell>[] {
  if (!row) return [facts]
  const structure = { ...facts, label: row.label, name: row.name }
  return [
    { ...structure, missing: row.comparison?.missing, ...namedValues(figuresOf(row), measurementColumns(unscaled)) },
    ...(row.compartments ?? []).map(({ name, volumeMl, meanThicknessMm, denudedAreaMm2 }) => ({
      ...structure,
      compartment: name,
      volumeMl,
      thicknessMm: meanThicknessMm,
      denudedAreaMm2,
    })),
  ]
}
