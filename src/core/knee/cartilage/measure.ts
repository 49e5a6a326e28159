import type { Compute } from '../../compute/compute.ts'
import { nearestVertices } from '../../shape/nearest-vertex.ts'
import { pointsInside } from '../../shape/profiles.ts'
import { voxelsOf } from '../../shape/voxel-list.ts'
import { growBox } from '../../volume/box.ts'
import type { LabelMap } from '../../volume/labels.ts'
import { maskInBox, labelRegions } from '../../volume/regions.ts'
import { spacingMm, voxelVolumeMl, type Grid } from '../../volume/volume.ts'
import { BONES, type Side } from '../anatomy.ts'
import { sideOf } from '../fitting/knee-fit.ts'
import type { KneeModel } from '../model.ts'
import { placeOnLabels, type PlacedKnee } from '../placed-knee.ts'
import { COMPARTMENTS, compartmentsOf } from './compartments.ts'
import { THINNEST_MM, thicknessAlongNormals } from './thickness.ts'

export interface CompartmentResult {
  name: string
  /** Of the cartilage that it is part of. */
  label: number
  volumeMl: number
  /** Over the bone that is covered; 0 if none is. */
  meanThicknessMm: number
  coveredAreaMm2: number
  /** Bare bone where nearly all of the model's knees have cartilage. */
  denudedAreaMm2: number
  denudedPercent: number
  /** The share of the compartment that lies within the scan. */
  seen: number
}

export interface KneeMeasurements {
  side: Side
  /** Those whose bone is labelled and in the scan. */
  compartments: CompartmentResult[]
  /** False where the voxels are too long for a layer 2 mm thick. */
  thicknessReliable: boolean
}

const ALWAYS_COVERED = 0.85
const LONGEST_RELIABLE_MM = 1.6

const resolvesThickness = (grid: Grid): boolean => Math.max(...spacingMm(grid)) <= LONGEST_RELIABLE_MM

/** Measures any knee label map. `thicknessMm` is per bone and vertex: 0 on denuded bone, NaN where none belongs. */
export function measureKnee(
  compute: Compute,
  model: KneeModel,
  labels: LabelMap,
  placed: PlacedKnee = placeOnLabels(compute, model.bones, labels, labels.side),
): KneeMeasurements & { thicknessMm: (Float32Array | undefined)[] } {
  const regions = labelRegions(labels)
  const compartments = compartmentsOf(model.bones)
  const sums = COMPARTMENTS.map(() => ({ voxels: 0, covered: 0, thickness: 0, denuded: 0, expected: 0, whole: 0 }))
  const thicknessMm = placed.surfaces.map((surface, bone) => {
    if (!surface) return undefined
    const region = regions.get(BONES[bone].cartilage)
    const measured =
      region &&
      compute.scratch(() => {
        const mask = maskInBox(labels, [BONES[bone].cartilage], growBox(region, labels, 4))
        const vertices = nearestVertices(compute, surface, mask, voxelsOf(compute, mask))
        for (let n = 0; n < vertices.length; n++) sums[compartments[bone][vertices[n]]].voxels++
        return thicknessAlongNormals(compute, mask, surface)
      })
    const inside = pointsInside(labels, surface.points)
    return surface.areas.map((area, v) => {
      const sum = sums[compartments[bone][v]]
      const expected = model.bones[bone].cartilageFrequency[v] >= ALWAYS_COVERED
      if (expected) sum.whole += area
      if (!inside[v]) return NaN
      if (expected) sum.expected += area
      if (measured && measured[v] >= THINNEST_MM) {
        sum.covered += area
        sum.thickness += area * measured[v]
        return measured[v]
      }
      if (expected) sum.denuded += area
      return expected ? 0 : NaN
    })
  })
  const results = COMPARTMENTS.map(({ name, bone }, index): CompartmentResult => {
    const { voxels, covered, thickness, denuded, expected, whole } = sums[index]
    return {
      name,
      label: BONES[bone].cartilage,
      volumeMl: voxels * voxelVolumeMl(labels),
      meanThicknessMm: thickness / (covered || 1),
      coveredAreaMm2: covered,
      denudedAreaMm2: denuded,
      denudedPercent: (100 * denuded) / (expected || 1),
      seen: expected / (whole || 1),
    }
  })
  return {
    side: sideOf(placed.fit),
    compartments: results.filter(({ seen, volumeMl }) => seen > 0 || volumeMl > 0),
    thicknessReliable: resolvesThickness(labels),
    thicknessMm,
  }
}
