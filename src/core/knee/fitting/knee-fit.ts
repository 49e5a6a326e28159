import { goldenFraction } from '../../numbers.ts'
import { determinant, type Affine } from '../../volume/affine.ts'
import { FEMUR, type Side } from '../anatomy.ts'
import {
  improveFit,
  landmarksOf,
  modelToLps,
  placeLandmarks,
  restingFit,
  type BoneFit,
  type Landmarks,
  type ShapeModel,
  type Targets,
} from '../../shape/shape-model.ts'
import type { OrientedPoints } from '../../shape/surface.ts'

/** A fit per bone. Tibia and patella are anchored to the femur, and so keep a knee's arrangement where unseen. */
export type KneeFit = BoneFit[]

/** Standard deviations of each bone's pose. The tibia mostly flexes; the patella mostly rides up and down. */
const POSE_SPREADS = [
  [20, 20, 20, 0.25, 0.15, 0.25, 0.1, 0.04, 0.03],
  [2, 4, 2, 0.2, 0.06, 0.1, 0.025, 0.015, 0.015],
  [4, 3, 8, 0.15, 0.1, 0.12, 0.05, 0.02, 0.02],
]

export const sideOf = ({ [FEMUR]: { anchor } }: KneeFit): Side => (determinant(anchor) > 0 ? 'right' : 'left')

export const restingKnee = (anchor: Affine): KneeFit => POSE_SPREADS.map(() => restingFit(anchor))

/** About one vertex in `every` of each bone, within `reachMm` of the joint. */
export function kneeLandmarks(shapes: readonly ShapeModel[], every: number, reachMm: number): Landmarks[] {
  return shapes.map((shape) => {
    const vertices = Array.from({ length: shape.mean.length / 3 }, (_, v) => v).filter(
      (v) => goldenFraction(v) < 1 / every && Math.abs(shape.mean[3 * v + 2]) < reachMm && !shape.shaftEnd[v],
    )
    return landmarksOf(shape, vertices)
  })
}

/** Moves each bone one step towards the boundary that `findTargets` sees from where it stands. */
export function improveKnee(
  landmarks: readonly Landmarks[],
  knee: KneeFit,
  modeCount: number,
  findTargets: (placed: OrientedPoints, bone: number) => Targets,
): KneeFit {
  const improved: KneeFit = []
  for (const [bone, before] of knee.entries()) {
    const fit = bone === FEMUR ? before : { ...before, anchor: modelToLps(improved[FEMUR], landmarks[FEMUR].pivot) }
    const placed = placeLandmarks(landmarks[bone], fit)
    improved.push(improveFit(landmarks[bone], fit, placed, findTargets(placed, bone), POSE_SPREADS[bone], modeCount))
  }
  return improved
}
