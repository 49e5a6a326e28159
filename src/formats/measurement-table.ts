import { METRICS } from '../core/metrics/definitions.ts'
import type { Measurement } from '../core/metrics/measurements.ts'
import { formatCsv, type Cell } from './csv.ts'

/** A row of CSV: some facts, then a structure's figures, if there are any. */
export interface MeasurementRecord {
  facts: Record<string, Cell>
  row?: Measurement
}

/** They repeat `volumeMl` and `thicknessMm`. */
const OWN_FIGURES = ['testMl', 'testThicknessMm']

const OWN_COLUMNS = ['label', 'name', 'compartment', 'volumeMl', 'thicknessMm', 'denudedAreaMm2', 'missing']

/** A row per structure, followed by one for each of its compartments. Has only the columns that some row fills. */
export function measurementCsv(records: readonly MeasurementRecord[]): string {
  const rows = records.flatMap(({ facts, row }): Record<string, unknown>[] => [
    { ...row?.comparison, ...row, ...facts },
    ...(row?.compartments ?? []).map(({ name, volumeMl, meanThicknessMm, denudedAreaMm2 }) => ({
      ...facts,
      label: row!.label,
      name: row!.name,
      compartment: name,
      volumeMl,
      thicknessMm: meanThicknessMm,
      denudedAreaMm2,
    })),
  ])
  const figures = [...OWN_COLUMNS, ...METRICS.map(({ key }) => key).filter((key) => !OWN_FIGURES.includes(key))]
  const columns = [
    ...new Set(records.flatMap(({ facts }) => Object.keys(facts))),
    ...figures.filter((key) => rows.some((row) => row[key] !== undefined)),
  ]
  return formatCsv([columns, ...rows.map((row) => columns.map((key) => row[key] as Cell))])
}
