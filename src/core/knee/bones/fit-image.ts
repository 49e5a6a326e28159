import { mean } from '../../numbers.ts'
import { pickRows } from '../../shape/points.ts'
import { pointsInside, rulerBetween, withinSlices } from '../../shape/profiles.ts'
import { placeLandmarks, type Landmarks } from '../../shape/shape-model.ts'
import type { Affine } from '../../volume/affine.ts'
import type { Volume } from '../../volume/volume.ts'
import { FEMUR } from '../anatomy.ts'
import { improveKnee, restingKnee, type KneeFit } from '../fitting/knee-fit.ts'
import { levelAt, scoreBoundaries, softTargets, type Marrow } from './boundary-score.ts'
import { obeyGuides, type Guides } from './guides.ts'

/** The model fitted from one candidate, and how well the scan bears it out. */
export interface Attempt {
  knee: KneeFit
  marrow: Marrow
  /** Per bone, by how much its surface looks more like a boundary than places a few millimetres off it do. */
  support: number[]
  /** Per bone, the share of it near the joint that lies within the scan. */
  seen: number[]
}

/** Coarse to fine: how far to look along the normals, how many modes may move, and for how many steps. */
const STAGES = [
  { reachMm: 10, modeCount: 0, steps: 3 },
  { reachMm: 8, modeCount: 0, steps: 4 },
  { reachMm: 6, modeCount: 4, steps: 3 },
  { reachMm: 4, modeCount: 8, steps: 4 },
]
/** Neighbouring landmarks err together, so each counts for less than its own precision. */
const LANDMARKS_PER_OBSERVATION = 8
const SHARPNESS = 8
/** In log intensity. */
const BRIGHTER_BY = { joint: 0.03, marrow: 0.3 }

export function attemptFrom(image: Volume, landmarks: readonly Landmarks[], anchor: Affine, guides: Guides): Attempt {
  let knee = restingKnee(anchor)
  for (const { reachMm, modeCount, steps } of STAGES) {
    const ruler = rulerBetween(-reachMm, reachMm, reachMm > 4 ? 1 : 0.5)
    for (let step = 0; step < steps; step++) {
      const marrow = marrowOf(image, landmarks, knee)
      knee = improveKnee(landmarks, knee, modeCount, (placed, bone) => {
        const { offsetsMm, precisions } = softTargets(
          scoreBoundaries(image, placed, ruler, marrow),
          SHARPNESS,
          reachMm / 2,
        )
        const shared = precisions.map((precision) => precision / LANDMARKS_PER_OBSERVATION)
        return obeyGuides({ offsetsMm, precisions: shared }, placed, guides, bone)
      })
    }
  }
  return judge(image, landmarks, knee)
}

/** Compares the femur's marrow with the tissue around it, and with the joint space beneath its condyles. */
function marrowOf(image: Volume, landmarks: readonly Landmarks[], knee: KneeFit): Marrow {
  const femur = placeLandmarks(landmarks[FEMUR], knee[FEMUR])
  const { points, normals, vertices } = landmarks[FEMUR]
  const beneath = [...vertices.keys()].filter((n) => normals[3 * n + 2] < -0.5 && points[3 * n + 2] < 12)
  const joint = { points: pickRows(femur.points, beneath), normals: pickRows(femur.normals, beneath) }
  const level = levelAt(image, femur, -10, -5)
  const brighterJoint = levelAt(image, joint, 1, 3) > level + BRIGHTER_BY.joint
  return {
    level,
    brighterJoint,
    bright: !brighterJoint && level > levelAt(image, femur, 3, 9, 0.3) + BRIGHTER_BY.marrow,
  }
}

function judge(image: Volume, landmarks: readonly Landmarks[], knee: KneeFit): Attempt {
  const marrow = marrowOf(image, landmarks, knee)
  const placed = knee.map((fit, bone) => placeLandmarks(landmarks[bone], fit))
  const ruler = rulerBetween(-4, 4, 1)
  const support = placed.map((points) => {
    const { scores } = scoreBoundaries(image, points, ruler, marrow)
    const { clarity } = withinSlices(image, points)
    const bestOfThree = (at: number): number => Math.max(scores[at], scores[at + 1], scores[at + 2])
    // The extra weight keeps a bone of which little is seen from seeming well supported.
    let [sum, weight] = [0, 10]
    for (let v = 0, row = 0; v < clarity.length; v++, row += ruler.length) {
      const lead = bestOfThree(row + 3) - (bestOfThree(row) + bestOfThree(row + 6)) / 2
      if (Number.isNaN(lead)) continue
      sum += lead
      weight += clarity[v]
    }
    return sum / weight
  })
  const seen = placed.map(({ points }, bone) => {
    const nearJoint = pointsInside(image, points).filter(
      (_, n) => bone > 1 || Math.abs(landmarks[bone].points[3 * n + 2]) < 30,
    )
    return mean(nearJoint)
  })
  return { knee, marrow, support, seen }
}
