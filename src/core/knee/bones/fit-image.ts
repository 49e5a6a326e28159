import type { Compute } from '../../compute/compute.ts'
import { mean } from '../../numbers.ts'
import { pointsInside, rulerBetween } from '../../shape/profiles.ts'
import type { Landmarks } from '../../shape/shape-model.ts'
import { softTargets } from '../../shape/targets.ts'
import type { Affine } from '../../volume/affine.ts'
import type { Volume } from '../../volume/volume.ts'
import { FEMUR, PATELLA } from '../anatomy.ts'
import { improveKnees, placeBone, restingKnee, type KneeFit } from '../fitting/knee-fit.ts'
import { levelsAlong, scoreBoundaries, type Marrow } from './boundary-score.ts'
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

const AROUND_SURFACE = rulerBetween(-4, 4, 1)

/** Fits the model from each of the anchors. They go in step, so that the threads can share every step. */
export function attemptsFrom(
  compute: Compute,
  image: Volume,
  landmarks: readonly Landmarks[],
  anchors: readonly Affine[],
  guides: Guides,
): Attempt[] {
  if (anchors.length === 0) return []
  const findMarrows = marrowFinder(compute, image, landmarks)
  let knees = anchors.map(restingKnee)
  for (const { reachMm, modeCount, steps } of STAGES) {
    const ruler = rulerBetween(-reachMm, reachMm, reachMm > 4 ? 1 : 0.5)
    for (let step = 0; step < steps; step++) {
      const marrows = findMarrows(knees)
      knees = improveKnees(compute, landmarks, knees, modeCount, (placed, bone) => {
        const { scores } = scoreBoundaries(compute, image, placed, ruler, marrows)
        const targets = softTargets(compute, scores, ruler, SHARPNESS, 1 / LANDMARKS_PER_OBSERVATION)
        return obeyGuides(compute, targets, placed, guides, bone, anchors.length)
      })
    }
  }
  return findMarrows(knees).map((marrow, n) => judge(compute, image, landmarks, knees[n], marrow))
}

/** Compares each femur's marrow with the tissue around it, and with the joint space beneath its condyles. */
function marrowFinder(
  compute: Compute,
  image: Volume,
  landmarks: readonly Landmarks[],
): (knees: KneeFit[]) => Marrow[] {
  const { points, normals, vertices } = landmarks[FEMUR]
  const everywhere = new Uint8Array(vertices.length).fill(1)
  const beneath = everywhere.map((_, n) => Number(normals[3 * n + 2] < -0.5 && points[3 * n + 2] < 12))
  return (knees) =>
    compute.scratch(() => {
      const femurs = placeBone(compute, landmarks, knees, FEMUR)
      const inside = levelsAlong(compute, image, femurs, everywhere, rulerBetween(-10, -5, 1))
      const joint = levelsAlong(compute, image, femurs, beneath, rulerBetween(1, 3, 1))
      const around = levelsAlong(compute, image, femurs, everywhere, rulerBetween(3, 9, 1), 0.3)
      return Array.from(inside, (level, n) => {
        const brighterJoint = joint[n] > level + BRIGHTER_BY.joint
        return { level, brighterJoint, bright: !brighterJoint && level > around[n] + BRIGHTER_BY.marrow }
      })
    })
}

function judge(
  compute: Compute,
  image: Volume,
  landmarks: readonly Landmarks[],
  knee: KneeFit,
  marrow: Marrow,
): Attempt {
  const placed = knee.map((_, bone) => placeBone(compute, landmarks, [knee], bone))
  const support = placed.map((points) => supportOf(scoreBoundaries(compute, image, points, AROUND_SURFACE, [marrow])))
  const seen = placed.map(({ points }, bone) => {
    const nearJoint = pointsInside(image, points).filter(
      (_, n) => bone === PATELLA || Math.abs(landmarks[bone].points[3 * n + 2]) < 30,
    )
    return mean(nearJoint)
  })
  return { knee, marrow, support, seen }
}

function supportOf({ scores, clarity }: { scores: Float32Array; clarity: Float32Array }): number {
  const bestOfThree = (at: number): number => Math.max(scores[at], scores[at + 1], scores[at + 2])
  // The extra weight keeps a bone of which little is seen from seeming well supported.
  let [sum, weight] = [0, 10]
  for (let v = 0, row = 0; v < clarity.length; v++, row += AROUND_SURFACE.length) {
    const lead = bestOfThree(row + 3) - (bestOfThree(row) + bestOfThree(row + 6)) / 2
    if (Number.isNaN(lead)) continue
    sum += lead
    weight += clarity[v]
  }
  return sum / weight
}
