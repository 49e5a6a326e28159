import type { Compute } from '../compute/compute.ts'
import type { CompartmentResult } from '../knee/cartilage/measure.ts'
import { voxelVolumeMl } from '../volume/volume.ts'

import { compareMaps, meanThicknessMm, type LabelComparison, type MeasuredMap } from './comparison.ts'

/** What a report or table says of one structure. */
export interface Measurement {
  label: number
  name: string
  colour: string
  volumeMl: number
  /** The mean, of knee cartilage. */
  thicknessMm?: number
  compartments?: CompartmentResult[]
  comparison?: LabelComparison
}

/** A row for each of the map's labels, and for each that only the reference has. */
export function measure(
  compute: Compute,
  map: MeasuredMap,
  reference: MeasuredMap | undefined,
  lesions: boolean,
): { rows: Measurement[]; warnings: string[] } {
  const { labels: compared = [], warnings = [] } = reference ? compareMaps(compute, reference, map, { lesions }) : {}

  const own = map.labels.map(({ value, name, colour }) => ({
    label: value,
    name,
    colour,
    volumeMl: (map.regions.get(value)?.voxels ?? 0) * voxelVolumeMl(map),
    thicknessMm: meanThicknessMm(map, [value]),
    compartments: map.compartments?.get(value),
    comparison: compared.find(({ pair }) => pair.test.includes(value)),
  }))
  const absent = compared
    .filter(({ pair }) => pair.test.length === 0)
    .map((comparison) => ({
      label: comparison.label,
      name: comparison.name,
      colour: comparison.colour,
      volumeMl: 0,
      comparison,
    }))
  return { rows: [...own, ...absent], warnings }
}
