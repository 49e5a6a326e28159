import type { Compute } from '../../compute/compute.ts'
import { sum } from '../../numbers.ts'
import { pickRows, pointAt } from '../../shape/points.ts'
import { pointsInside } from '../../shape/profiles.ts'
import type { OrientedPoints, Surface } from '../../shape/surface.ts'
import { median } from '../../volume/statistics.ts'
import { dot, subtract } from '../../volume/vector.ts'
import type { Grid } from '../../volume/volume.ts'
import { improveKnees, kneeLandmarks, type KneeFit } from '../fitting/knee-fit.ts'
import type { BoneModel } from '../model.ts'

const REACH_MM = 55
const PRECISION = 0.3
const STEPS = 4

/**
 * How much of the usual cartilage the surfaces seem to enclose, by their shape alone: 0 for bare bones, and 1 for bones
 * with all of it, whose rim is a step that the model cannot follow. With r0 the model's residuals to a surface, and r1
 * those once the cartilage is peeled off it, this is the a that minimises |r0 - a (r0 - r1)|, in the median bone.
 */
export function swellingOf(
  compute: Compute,
  scan: Grid,
  bones: readonly BoneModel[],
  fit: KneeFit,
  surfaces: readonly Surface[],
): number {
  const landmarks = kneeLandmarks(compute, bones, 3, REACH_MM)
  const [whole, peeled] = [0, 1].map((share) => {
    const goals = surfaces.map(({ points, normals }, bone) => {
      const { cartilageFrequency, cartilageMm } = bones[bone]
      const depthsMm = cartilageMm.map((mm, v) => share * mm * cartilageFrequency[v])
      const moved = points.map((value, i) => value - normals[i] * depthsMm[Math.floor(i / 3)])
      return pickRows(moved, landmarks[bone].vertices)
    })
    const residuals: Float32Array[] = []
    for (let step = 0, knees = [fit]; step < STEPS; step++) {
      knees = improveKnees(compute, landmarks, knees, Infinity, (placed, bone) => {
        const seen = pointsInside(scan, goals[bone])
        residuals[bone] = heightsOver(placed, goals[bone]).map((mm, n) => mm * seen[n])
        const precisions = Float32Array.from(seen, (inside) => inside * PRECISION)
        return { offsetsMm: compute.shared(residuals[bone]), precisions: compute.shared(precisions) }
      })
    }
    return residuals
  })
  const shares = whole.map((residuals, bone) => {
    const gains = residuals.map((mm, n) => mm - peeled[bone][n])
    return sum(gains.map((mm, n) => mm * residuals[n])) / sum(gains.map((mm) => mm * mm))
  })
  return median(shares)
}

/** How far each of `others` lies along the normal of its own point. */
export function heightsOver({ points, normals }: OrientedPoints, others: Float32Array): Float32Array {
  return Float32Array.from({ length: points.length / 3 }, (_, v) =>
    dot(subtract(pointAt(others, v), pointAt(points, v)), pointAt(normals, v)),
  )
}
