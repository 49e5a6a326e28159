import type { Compute } from '../../compute/compute.ts'
import { goldenFraction } from '../../numbers.ts'
import { compose, determinant, scaling, type Affine } from '../../volume/affine.ts'
import { normalise, type Vec3 } from '../../volume/vector.ts'
import type { Grid } from '../../volume/volume.ts'
import { FEMUR, type Side } from '../anatomy.ts'
import {
  improveFits,
  landmarksOf,
  modelToLps,
  placeLandmarks,
  restingFit,
  type BoneFit,
  type Landmarks,
  type ShapeModel,
} from '../../shape/shape-model.ts'
import type { OrientedPoints } from '../../shape/surface.ts'
import type { Targets } from '../../shape/targets.ts'

/** A fit per bone. Tibia and patella are anchored to the femur, and so keep a knee's arrangement where unseen. */
export type KneeFit = BoneFit[]

/** Standard deviations of each bone's pose. The tibia mostly flexes; the patella mostly rides up and down. */
const POSE_SPREADS = [
  [20, 20, 20, 0.25, 0.15, 0.25, 0.1, 0.04, 0.03],
  [2, 4, 2, 0.2, 0.06, 0.1, 0.025, 0.015, 0.015],
  [4, 3, 8, 0.15, 0.1, 0.12, 0.05, 0.02, 0.02],
]

export const sideOf = ({ [FEMUR]: { anchor } }: KneeFit): Side => (determinant(anchor) > 0 ? 'right' : 'left')

/** The model's frame set at `origin`, along the axes of an upright grid. */
export function anchorAt({ voxelToLps }: Grid, origin: Vec3, side: Side): Affine {
  const [a, b, c] = voxelToLps.axes.map(normalise)
  return compose({ axes: [a, b, c], origin }, scaling([side === 'right' ? 1 : -1, 1, 1]))
}

export const restingKnee = (anchor: Affine): KneeFit => POSE_SPREADS.map(() => restingFit(anchor))

/** About one vertex in `every` of each bone, within `reachMm` of the joint. */
export function kneeLandmarks(
  compute: Compute,
  shapes: readonly ShapeModel[],
  every: number,
  reachMm: number,
): Landmarks[] {
  return shapes.map((shape) => {
    const vertices = [...shape.shaftEnd.keys()].filter(
      (v) => goldenFraction(v) < 1 / every && Math.abs(shape.mean[3 * v + 2]) < reachMm && !shape.shaftEnd[v],
    )
    return landmarksOf(compute, shape, vertices)
  })
}

/**
 * Moves each bone of several knees one step towards the boundary that `findTargets` sees from where it stands. That is
 * given one knee's landmarks after another's.
 */
export function improveKnees(
  compute: Compute,
  landmarks: readonly Landmarks[],
  knees: readonly KneeFit[],
  modeCount: number,
  findTargets: (placed: OrientedPoints, bone: number) => Targets,
): KneeFit[] {
  const improved = knees.map((): KneeFit => [])
  for (const [bone, own] of landmarks.entries()) {
    const fits = knees.map(({ [bone]: fit }, n) =>
      bone === FEMUR ? fit : { ...fit, anchor: modelToLps(improved[n][FEMUR], landmarks[FEMUR].pivot) },
    )
    const moved = compute.scratch(() => {
      const placed = placeLandmarks(compute, own, fits)
      return improveFits(compute, own, fits, { ...placed, ...findTargets(placed, bone) }, POSE_SPREADS[bone], modeCount)
    })
    for (const [n, fit] of moved.entries()) improved[n].push(fit)
  }
  return improved
}

/** The landmarks of one bone in each of several knees. */
export function placeBone(
  compute: Compute,
  landmarks: readonly Landmarks[],
  knees: readonly KneeFit[],
  bone: number,
): OrientedPoints {
  return placeLandmarks(
    compute,
    landmarks[bone],
    knees.map((knee) => knee[bone]),
  )
}
