import type { Compute } from '../../compute/compute.ts'
import { deform, relax } from '../../shape/deform.ts'
import { pickRows } from '../../shape/points.ts'
import { rulerBetween, type Ruler } from '../../shape/profiles.ts'
import { placeSurface, type Targets } from '../../shape/shape-model.ts'
import { agreeWithNeighbours } from '../../shape/smooth-choice.ts'
import type { Surface } from '../../shape/surface.ts'
import type { Volume } from '../../volume/volume.ts'
import { improveKnee, kneeLandmarks, type KneeFit } from '../fitting/knee-fit.ts'
import type { BoneModel } from '../model.ts'
import { addRegionScores, insideProbabilities } from './appearance.ts'
import { scoreBoundaries, softTargets, type BoundaryScores, type Marrow } from './boundary-score.ts'
import type { Attempt } from './fit-image.ts'
import { obeyGuides, type Guides } from './guides.ts'
import { settleUnderCartilage } from './subchondral.ts'

const STEP_MM = 0.5
const MODEL_REACHES_MM = [6, 5]
const FREE_STAGES = [
  { reachMm: 6, stiffness: 16 },
  { reachMm: 4, stiffness: 5 },
  { reachMm: 2.5, stiffness: 1 },
]
// In units of the boundary's score: per mm that the forest is sure of, per mm between neighbours, and per mm² off the model.
const [REGION_WEIGHT, STEP_COST, MODEL_PULL] = [0.35, 0.1, 0.02]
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
): { fit: KneeFit; surfaces: Surface[] } {
  const contexts = bones.map(({ mean, cartilageFrequency }) => [
    cartilageFrequency,
    cartilageFrequency.map((_, v) => Math.abs(mean[3 * v + 2]) / 120),
  ])
  const findTargets = (surfaces: Surface[], reachMm: number, homes = surfaces): Targets[] => {
    const ruler = rulerBetween(-reachMm, reachMm, STEP_MM)
    const inside = insideProbabilities(
      compute,
      image,
      surfaces.map((surface, bone) => ({ surface, contexts: contexts[bone] })),
      ruler,
    )
    return surfaces.map((surface, bone) => {
      const scores = scoreBone(image, surface, ruler, marrow, bones[bone].cartilageFrequency)
      addRegionScores(scores, inside[bone], ruler, REGION_WEIGHT)
      keepNearModel({ ruler, scores }, surface, homes[bone], bones[bone])
      const agreed = agreeWithNeighbours(surface.triangles, scores, STEP_COST * STEP_MM)
      return softTargets({ ruler, scores: agreed }, SHARPNESS, reachMm / 2)
    })
  }

  let fit = start
  const landmarks = kneeLandmarks(bones, 3, 90)
  const place = (): Surface[] => bones.map((shape, bone) => placeSurface(shape, fit[bone]))
  for (const reachMm of MODEL_REACHES_MM) {
    const targets = findTargets(place(), reachMm)
    fit = improveKnee(landmarks, fit, Infinity, (placed, bone) => {
      const pick = (values: Float32Array): Float32Array => pickRows(values, landmarks[bone].vertices, 1)
      const precisions = pick(targets[bone].precisions).map((precision) => precision / LANDMARKS_PER_OBSERVATION)
      return obeyGuides({ offsetsMm: pick(targets[bone].offsetsMm), precisions }, placed, guides, bone)
    })
  }

  const homes = place()
  let surfaces = homes
  for (const { reachMm, stiffness } of FREE_STAGES) {
    const targets = findTargets(surfaces, reachMm, homes)
    surfaces = surfaces.map((surface, bone) =>
      relax(deform(surface, obeyGuides(targets[bone], surface, guides, bone), stiffness), 0.5),
    )
  }
  return {
    fit,
    surfaces: !marrow.brighterJoint
      ? surfaces
      : surfaces.map((surface, bone) =>
          settleUnderCartilage(image, surface, bones[bone].cartilageFrequency, marrow.level),
        ),
  }
}

/** Dark cartilage on dark marrow gives no rise out of the cortex, so under it the fall from the marrow is used. */
function scoreBone(
  image: Volume,
  surface: Surface,
  ruler: Ruler,
  marrow: Marrow,
  cartilageFrequency: Float32Array,
): Float32Array {
  const { scores } = scoreBoundaries(image, surface, ruler, marrow)
  if (marrow.bright || marrow.brighterJoint) return scores
  const deeper = { ...ruler, firstMm: ruler.firstMm - 0.2 }
  const falls = scoreBoundaries(image, surface, deeper, { ...marrow, bright: true }).scores
  return scores.map((rise, at) => rise + cartilageFrequency[Math.floor(at / ruler.length)] * (1.5 * falls[at] - rise))
}

/** A Gaussian prior about the model's shape. It is tighter under cartilage, and wider along the shafts. */
function keepNearModel(
  { ruler, scores }: BoundaryScores,
  surface: Surface,
  home: Surface,
  { mean, shaftEnd, cartilageFrequency }: BoneModel,
): void {
  for (let v = 0; v < shaftEnd.length; v++) {
    let awayMm = 0
    for (let i = 3 * v; i < 3 * v + 3; i++) awayMm += (surface.points[i] - home.points[i]) * surface.normals[i]
    const widening = 1 + Math.max(0, Math.abs(mean[3 * v + 2]) - 50) / 15
    for (let s = 0; s < ruler.length; s++) {
      const penalty =
        MODEL_PULL * (1 + 2 * cartilageFrequency[v]) * ((awayMm + ruler.firstMm + s * ruler.stepMm) / widening) ** 2
      scores[v * ruler.length + s] -= shaftEnd[v] ? NaN : penalty
    }
  }
}
