import { measureKnee, type KneeMeasurements } from '../../core/knee/cartilage/measure.ts'
import { placeOnLabels } from '../../core/knee/placed-knee.ts'
import { measurementWarnings } from '../../core/knee/warnings.ts'
import { pointsInside } from '../../core/shape/profiles.ts'
import { readLabelMap, type ScanSource } from '../../formats/read.ts'
import { defineJob } from '../job.ts'
import { readKneeModel } from '../knee-model.ts'

/** The part of a bone that lies in the scan, with its cartilage's thickness in mm at each vertex, or null for none. */
export interface ThicknessMap {
  bone: number
  positions: number[]
  triangles: number[]
  thicknessMm: (number | null)[]
}

export interface KneeResults extends KneeMeasurements {
  maps: ThicknessMap[]
  warnings: string[]
}

const rounded = (mm: number): number => Math.round(100 * mm) / 100

export default defineJob(
  'measure-knee',
  async (request: { labels: ScanSource; model?: string }, { compute }): Promise<KneeResults> => {
    const [{ map }, model] = await Promise.all([readLabelMap(request.labels), readKneeModel(request.model)])
    const placed = placeOnLabels(compute, model.bones, map, map.side)
    const { thicknessMm, ...measurements } = measureKnee(compute, model, map, placed)
    const maps = placed.surfaces.flatMap((surface, bone) => {
      if (!surface) return []
      const inside = pointsInside(map, surface.points)
      const triangles = [...surface.triangles]
      return {
        bone,
        positions: Array.from(surface.points, rounded),
        triangles: triangles.filter((_, corner) =>
          [0, 1, 2].every((n) => inside[triangles[corner - (corner % 3) + n]]),
        ),
        thicknessMm: Array.from(thicknessMm[bone]!, (mm) => (Number.isNaN(mm) ? null : rounded(mm))),
      }
    })
    return { ...measurements, maps, warnings: measurementWarnings(map, placed, measurements) }
  },
)
