import { metricsIn } from '../core/metrics/definitions.ts'
import type { Measurement } from '../core/metrics/measurements.ts'
import { formatCsv, type Cell } from './csv.ts'

/** A row of CSV: some facts, then a structure's figures, if there are any. */
export interface MeasurementRecord {
  facts: Record<string, Cell>
  row?: Measurement
}

/** They repeat `volumeMl` and `thicknessMm`. */
const OWN_FIGURES = ['testMl', 'testThicknessMm']

/** Has only the columns that some record fills. */
export function measurementCsv(records: readonly MeasurementRecord[]): string {
  const facts = [...new Set(records.flatMap((record) => Object.keys(record.facts)))]
  const rows = records.flatMap(({ row }) => row ?? [])
  const hasThickness = rows.some(({ thicknessMm }) => thicknessMm !== undefined)
  const own = ['label', 'name', 'volumeMl', ...(hasThickness ? (['thicknessMm'] as const) : [])] as const
  const compared = metricsIn(rows.flatMap(({ comparison }) => comparison ?? []))
    .map(({ key }) => key)
    .filter((key) => !OWN_FIGURES.includes(key))
  return formatCsv([
    [...facts, ...own, ...compared],
    ...records.map((record) => [
      ...facts.map((key) => record.facts[key]),
      ...own.map((key) => record.row?.[key]),
      ...compared.map((key) => record.row?.comparison?.[key]),
    ]),
  ])
}
