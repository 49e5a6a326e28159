import type { Compute } from '../../compute/compute.ts'
import { aimAtZero } from '../../kernels/deform.wasm.ts'
import { compose, scaling, type Affine } from '../../volume/affine.ts'
import { add, scale, type Vec3 } from '../../volume/vector.ts'
import type { Volume } from '../../volume/volume.ts'
import { FEMUR, SIDES, TIBIA, type Side } from '../anatomy.ts'
import { jointEnd, type BoneDistances } from './bone-distances.ts'
import { deform, relax } from '../../shape/deform.ts'
import { anchorAt, improveKnees, kneeLandmarks, placeBone, restingKnee, sideOf, type KneeFit } from './knee-fit.ts'
import { AT_POINT, rulerBetween, sampleProfiles } from '../../shape/profiles.ts'
import { placeSurface, type ShapeModel } from '../../shape/shape-model.ts'
import type { OrientedPoints, Surface } from '../../shape/surface.ts'
import { noTargets, type Targets } from '../../shape/targets.ts'

/** Where the centroids of the femur's and the tibia's last 30 mm lie in the model's frame, near enough to start from. */
const JOINT_ENDS: Vec3[] = [
  [0, 0, 18],
  [0, 6, -17],
]
/** A label map narrower than this may show any part of the knee's width. */
const NARROWEST_WHOLE_MM = 55
const AROUND_POINT = rulerBetween(-1, 1, 1)

/** The frame of a knee of average size and posture on these bones, of which the femur or the tibia must be one. */
export function roughAnchor(distances: BoneDistances, side: Side, shiftMm = 0): Affine {
  const bone = distances[FEMUR] ? FEMUR : TIBIA
  const { centre } = jointEnd(distances[bone]!, bone === FEMUR ? -1 : 1)
  const shift = scaling([1, 1, 1], scale(add(JOINT_ENDS[bone], [shiftMm, 0, 0]), -1))
  return compose(anchorAt(distances[bone]!, centre, side), shift)
}

function targetsOn(
  compute: Compute,
  distances: Volume | undefined,
  placed: OrientedPoints,
  toleranceMm: number,
): Targets {
  const count = placed.points.length / 3
  const targets = noTargets(compute, count)
  if (!distances) return targets
  const { profiles } = sampleProfiles(compute, distances, placed, AROUND_POINT)
  compute.run(aimAtZero, 1, { profiles, toleranceMm, count, ...targets })
  return targets
}

/** The mean distance from the labels to the fitted shapes, and to the best of the other side's if that was tried. */
export interface Residuals {
  residualMm: number
  mirroredResidualMm: number
}

/** Fits pose and modes to labelled bones, from each side allowed, and keeps the closest. */
export function fitShapesToLabels(
  compute: Compute,
  shapes: readonly ShapeModel[],
  distances: BoneDistances,
  sides: readonly Side[] = SIDES,
): { knee: KneeFit } & Residuals {
  const partial =
    jointEnd((distances[FEMUR] ?? distances[TIBIA])!, distances[FEMUR] ? -1 : 1).widthMm < NARROWEST_WHOLE_MM
  const landmarks = kneeLandmarks(compute, shapes, partial ? 2 : 8, 80)
  const shifts = partial ? [-24, -12, 0, 12, 24] : [0]
  let knees = sides.flatMap((side) => shifts.map((shiftMm) => restingKnee(roughAnchor(distances, side, shiftMm))))
  for (const modeCount of [0, 0, 0, 0, 0, 0, 0, 0, 4, 4, 8, 8, 12, 12]) {
    const toleranceMm = modeCount ? 2 : 6
    knees = improveKnees(compute, landmarks, knees, modeCount, (placed, bone) =>
      targetsOn(compute, distances[bone], placed, toleranceMm),
    )
  }
  const fits = knees.map((knee) => {
    const gaps = distances.flatMap((field, bone) =>
      field ? [...sampleProfiles(compute, field, placeBone(compute, landmarks, [knee], bone), AT_POINT).profiles] : [],
    )
    const seen = gaps.filter(Number.isFinite)
    return { knee, residualMm: seen.reduce((sum, gap) => sum + Math.min(3, Math.abs(gap)), 3) / (seen.length + 1) }
  })
  const [best, ...others] = fits.sort((a, b) => a.residualMm - b.residualMm)
  const mirrored = others.find(({ knee }) => sideOf(knee) !== sideOf(best.knee))
  return { ...best, mirroredResidualMm: mirrored?.residualMm ?? Infinity }
}

/** Each bone's fitted shape, drawn the rest of the way on to its label. Vertex v is the same place in every knee. */
export function wrapLabels(
  compute: Compute,
  shapes: readonly ShapeModel[],
  knee: KneeFit,
  distances: BoneDistances,
): Surface[] {
  return shapes.map((shape, bone) => {
    let surface = placeSurface(compute, shape, knee[bone])
    for (const stiffness of [24, 12, 6, 3, 2, 1]) {
      const targets = targetsOn(compute, distances[bone], surface, 3)
      for (let v = 0; v < shape.shaftEnd.length; v++) if (shape.shaftEnd[v]) targets.precisions[v] = 0
      surface = deform(compute, stiffness < 12 ? relax(compute, surface, 0.5) : surface, targets, stiffness)
    }
    return surface
  })
}
