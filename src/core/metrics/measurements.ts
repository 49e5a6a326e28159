import type { Compute } from '../compute/compute.ts'
import { voxelVolumeMl } from '../volume/volume.ts'
import type { SurveyedMap } from './alignment.ts'
import { compareMaps, type LabelComparison } from './comparison.ts'
import { meanThicknessesMm } from './thickness.ts'

/** What a report or table says of one structure. */
export interface Measurement {
  label: number
  name: string
  colour: string
  volumeMl: number
  /** The mean, of knee cartilage. */
  thicknessMm?: number
  comparison?: LabelComparison
}

/** A row for each of the map's labels, and for each that only the reference has. */
export function measure(
  compute: Compute,
  map: SurveyedMap,
  reference: SurveyedMap | undefined,
  lesions: boolean,
): { rows: Measurement[]; warnings: string[] } {
  const { labels: compared = [], warnings = [] } = reference ? compareMaps(compute, reference, map, { lesions }) : {}
  const thicknesses = meanThicknessesMm(compute, map)
  const own = map.labels.map(({ value, name, colour }) => ({
    label: value,
    name,
    colour,
    volumeMl: (map.regions.get(value)?.voxels ?? 0) * voxelVolumeMl(map),
    thicknessMm: thicknesses.get(value),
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
