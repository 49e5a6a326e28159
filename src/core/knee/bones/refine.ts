import type { Compute } from '../../compute/compute.ts'
import { addRegionScores, keepNearModel, useFalls } from '../../kernels/bone-scores.wasm.ts'
import { deform, relax } from '../../shape/deform.ts'
import { overPoints } from '../../shape/kernel-calls.ts'
import { pickRows } from '../../shape/points.ts'
import { rulerBetween, type Ruler } from '../../shape/profiles.ts'
import { placeSurface } from '../../shape/shape-model.ts'
import { agreeWithNeighbours } from '../../shape/smooth-choice.ts'
import { sharePoints, type Surface } from '../../shape/surface.ts'
import { softTargets, type Targets } from '../../shape/targets.ts'
import type { Volume } from '../../volume/volume.ts'
import { improveKnees, kneeLandmarks, type KneeFit } from '../fitting/knee-fit.ts'
import type { BoneModel } from '../model.ts'
import { voteOnInside, type Standing } from './appearance.ts'
import { scoreBoundaries, type Marrow } from './boundary-score.ts'
import { allowForDarkCartilage } from './dark-cartilage.ts'
import type { Attempt } from './fit-image.ts'
import { obeyGuides, type Guides } from './guides.ts'
import { settleUnderCartilage } from './subchondral.ts'

const STEP_MM = 0.5
const MODEL_REACHES_MM = [6, 6, 5]
const FREE_STAGES = [
  { reachMm: 6, stiffness: 16 },
  { reachMm: 4, stiffness: 5 },
  { reachMm: 2.5, stiffness: 1 },
]
/** In units of the boundary's score, per mm between neighbours. */
const STEP_COST = 0.1
const SHARPNESS = 6
/** Neighbours have been made to agree, so each says little of its own. */
const LANDMARKS_PER_OBSERVATION = 30

/** Fits all the modes, then frees each surface from the model, with the scan's own appearance learnt at every step. */
export function refineBones(
  compute: Compute,
  image: Volume,
  bones: readonly BoneModel[],
  { knee: start, marrow }: Attempt,
  guides: Guides,
): { fit: KneeFit; surfaces: Surface[]; faint: boolean } {
  const models = bones.map(({ mean, shaftEnd, cartilageFrequency }) => ({
    mean: compute.shared(mean),
    shaftEnd: compute.shared(shaftEnd),
    cartilageFrequency: compute.shared(cartilageFrequency),
  }))
  const findTargets = (surfaces: Surface[], reachMm: number, homes = surfaces, observations = 1): Targets[] => {
    const ruler = rulerBetween(-reachMm, reachMm, STEP_MM)
    const standing = surfaces.map((surface, bone) => ({ surface, model: models[bone] }))
    const scored = voteOnInside(compute, image, standing, ruler).map((votes, bone) => {
      const { triangles, areas } = surfaces[bone]
      const scores = scoreBone(compute, image, standing[bone], ruler, marrow)
      const shapes = { ...sharePoints(compute, surfaces[bone]), homes: compute.shared(homes[bone].points) }
      overPoints(compute, addRegionScores, areas.length, { ...votes, ...ruler, scores })
      overPoints(compute, keepNearModel, areas.length, { ...shapes, ...models[bone], ...ruler, scores })
      return { triangles, scores }
    })
    agreeWithNeighbours(compute, scored, STEP_COST * STEP_MM)
    return scored.map(({ scores }) => softTargets(compute, scores, ruler, SHARPNESS, observations))
  }

  let fit = start
  const landmarks = kneeLandmarks(compute, bones, 3, 90)
  const place = (): Surface[] => bones.map((shape, bone) => placeSurface(compute, shape, fit[bone]))
  for (const reachMm of MODEL_REACHES_MM) {
    ;[fit] = compute.scratch(() => {
      const targets = findTargets(place(), reachMm, undefined, 1 / LANDMARKS_PER_OBSERVATION)
      return improveKnees(compute, landmarks, [fit], Infinity, (placed, bone) => {
        const pick = (values: Float32Array): Float32Array =>
          compute.shared(pickRows(values, landmarks[bone].vertices, 1))
        const picked = { offsetsMm: pick(targets[bone].offsetsMm), precisions: pick(targets[bone].precisions) }
        return obeyGuides(compute, picked, placed, guides, bone)
      })
    })
  }

  const homes = place()
  let surfaces = homes
  for (const { reachMm, stiffness } of FREE_STAGES) {
    surfaces = compute.scratch(() =>
      findTargets(surfaces, reachMm, homes).map((targets, bone) => {
        const obeyed = obeyGuides(compute, targets, surfaces[bone], guides, bone)
        return relax(compute, deform(compute, surfaces[bone], obeyed, stiffness), 0.5)
      }),
    )
  }
  if (marrow.brighterJoint) {
    surfaces = surfaces.map((surface, bone) =>
      settleUnderCartilage(compute, image, surface, bones[bone].cartilageFrequency, marrow.level),
    )
  }
  return { fit, ...allowForDarkCartilage(compute, image, bones, { fit, surfaces, homes }, marrow, guides) }
}

function scoreBone(
  compute: Compute,
  image: Volume,
  { surface, model }: Standing,
  ruler: Ruler,
  marrow: Marrow,
): Float32Array {
  const { scores } = scoreBoundaries(compute, image, surface, ruler, [marrow])
  if (marrow.bright || marrow.brighterJoint) return scores
  const deeper = { ...ruler, firstMm: ruler.firstMm - 0.2 }
  const falls = scoreBoundaries(compute, image, surface, deeper, [{ ...marrow, bright: true }]).scores
  overPoints(compute, useFalls, surface.areas.length, { falls, ...model, ...ruler, scores })
  return scores
}
