import type { Compute } from '../../compute/compute.ts'
import { pickRows } from '../../shape/points.ts'
import { rulerBetween, sampleProfiles } from '../../shape/profiles.ts'
import type { Surface } from '../../shape/surface.ts'
import { median } from '../../volume/statistics.ts'
import type { Volume } from '../../volume/volume.ts'
import { FEMUR } from '../anatomy.ts'
import { COMPARTMENTS, compartmentsOf } from '../cartilage/compartments.ts'
import type { BoneModel } from '../model.ts'

/** Where a bone comes nearest to the femur. Cartilage lies between them there, even if both surfaces are misplaced. */
export interface Contact {
  bone: number
  /** The working image's intensity midway. */
  level: number
  /** The gap, as a share of the model's two thicknesses of cartilage. */
  room: number
}

export const USUALLY_COVERED = 0.8
const NEAREST_SHARE = 0.25
const AROUND_MIDDLE = rulerBetween(-1.25, 1.25, 0.25)
const LEAST_CLARITY = 0.75

/** Those of the medial tibia, the lateral tibia and the patella that the scan shows, and thick slices do not blur. */
export function findContacts(
  compute: Compute,
  image: Volume,
  bones: readonly BoneModel[],
  surfaces: readonly Surface[],
): Contact[] {
  const covered = bones.map(({ cartilageFrequency }) =>
    [...cartilageFrequency.keys()].filter((v) => cartilageFrequency[v] > USUALLY_COVERED),
  )
  const femur = pickRows(surfaces[FEMUR].points, covered[FEMUR])
  const compartments = compartmentsOf(bones)
  return COMPARTMENTS.flatMap(({ bone }, compartment) => {
    if (bone === FEMUR) return []
    const own = covered[bone].filter((v) => compartments[bone][v] === compartment)
    const pairs = own
      .map((v) => ({ v, ...nearestOf(femur, surfaces[bone].points.subarray(3 * v, 3 * v + 3)) }))
      .sort((a, b) => a.gapMm - b.gapMm)
      .slice(0, NEAREST_SHARE * own.length)
    const vertices = pairs.map(({ v }) => v)
    const normals = pickRows(surfaces[bone].normals, vertices)
    const points = pickRows(surfaces[bone].points, vertices).map(
      (value, i) => value + (normals[i] * pairs[Math.floor(i / 3)].gapMm) / 2,
    )
    const { profiles, clarity } = sampleProfiles(compute, image, { points, normals }, AROUND_MIDDLE, {
      withinSlices: true,
    })
    const level = median(profiles)
    const rooms = pairs.map(
      ({ v, index, gapMm }) => gapMm / (bones[bone].cartilageMm[v] + bones[FEMUR].cartilageMm[covered[FEMUR][index]]),
    )
    return Number.isFinite(level) && median(clarity) > LEAST_CLARITY ? { bone, level, room: median(rooms) } : []
  })
}

function nearestOf(points: Float32Array, point: Float32Array): { index: number; gapMm: number } {
  const [x, y, z] = point
  let [nearest, least] = [0, Infinity]
  for (let p = 0; p < points.length; p += 3) {
    const square = (points[p] - x) ** 2 + (points[p + 1] - y) ** 2 + (points[p + 2] - z) ** 2
    if (square >= least) continue
    least = square
    nearest = p
  }
  return { index: nearest / 3, gapMm: Math.sqrt(least) }
}
