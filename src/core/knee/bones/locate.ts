import type { Compute } from '../../compute/compute.ts'
import { InputError } from '../../errors.ts'
import { smooth } from '../../filters/gaussian.ts'
import type { ShapeModel } from '../../shape/shape-model.ts'
import { distance } from '../../volume/vector.ts'
import { spacingMm, type Volume } from '../../volume/volume.ts'
import { BONES, FEMUR, TIBIA, type Side } from '../anatomy.ts'
import { kneeLandmarks, sideOf } from '../fitting/knee-fit.ts'
import { contradictedSide, uncertainSide } from '../warnings.ts'
import { edgeField } from './edge-field.ts'
import { attemptsFrom, type Attempt } from './fit-image.ts'
import { agreesWithGuides, hasGuides, type Guides } from './guides.ts'
import { searchKnee, type Search } from './search.ts'

/** An adult lying as usual first. Only if that finds no convincing knee, a child's, a very large or a tilted one. */
const SEARCHES: Search[] = [
  { sizes: [0.85, 0.96, 1.08], pitches: [-0.2, 0, 0.2], yaws: [-0.25, 0, 0.25], count: 6 },
  { sizes: [0.66, 0.75, 1.22], pitches: [-0.2, 0, 0.2], yaws: [-0.25, 0, 0.25], count: 10 },
  { sizes: [0.85, 1], pitches: [-0.6, -0.4, 0.4, 0.6], yaws: [-0.35, 0, 0.35], count: 10 },
  { sizes: [0.85, 1], pitches: [-0.15, 0.15], yaws: [-0.55, 0, 0.55], count: 20 },
]
const THINNEST_SCAN_MM = 35
const LEAST_SEEN = 0.5
/** Knees have a support of about 0.3 to 0.7, and the best fits to heads, trunks and noise 0.15 at most. */
const SUPPORT = { none: 0.14, poor: 0.19, convincing: 0.28 }
const SURE_OF_SIDE = 1.1
const KNEES_APART_MM = 70
const ADVICE = 'Mark each bone with a click or a stroke to guide the fit, or supply the bones'

const merit = ({ support, seen }: Attempt): number =>
  (support[FEMUR] * Math.sqrt(seen[FEMUR]) + support[TIBIA] * Math.sqrt(seen[TIBIA])) / 2 || 0

/** Finds the one knee in a working image, with its side and rough shape, or says why it cannot. */
export function locateKnee(
  compute: Compute,
  image: Volume,
  shapes: readonly ShapeModel[],
  guides: Guides,
  side?: Side,
): { attempt: Attempt; warnings: string[] } {
  const thinnestMm = Math.min(...spacingMm(image).map((stepMm, axis) => stepMm * image.dimensions[axis]))
  if (thinnestMm < THINNEST_SCAN_MM) {
    throw new InputError(
      `the scan is only ${thinnestMm.toFixed(0)} mm across, too little of a knee to find the bones in. Supply the bones to segment its cartilage`,
    )
  }
  const attempts = compute.scratch(() => {
    const soft = smooth(compute, image, 0.6)
    const edges = edgeField(compute, soft)
    const landmarks = kneeLandmarks(compute, shapes, 8, 60)
    const tried: Attempt[] = []
    for (const search of SEARCHES) {
      const candidates = searchKnee(compute, edges, shapes, search, agreesWithGuides(shapes, guides))
      tried.push(...attemptsFrom(compute, soft, landmarks, candidates, guides))
      if (tried.some((attempt) => merit(attempt) > SUPPORT.convincing)) break
    }
    return tried.sort((a, b) => merit(b) - merit(a))
  })
  const best = attempts.find(({ knee }) => !side || sideOf(knee) === side)
  const guided = hasGuides(guides)
  if (!best && guided) throw new InputError("the marks do not lie as a knee's femur, tibia and patella do")
  if (!best || merit(guided ? best : attempts[0]) < SUPPORT.none) {
    throw new InputError('no knee was found: the scan shows something else, or too little of the femur and the tibia')
  }
  const centre = best.knee[TIBIA].anchor.origin
  const [here, elsewhere] = [true, false].map((near) =>
    attempts.filter(({ knee }) => distance(knee[TIBIA].anchor.origin, centre) < KNEES_APART_MM === near),
  )
  if (!side && !guided && elsewhere.some((other) => merit(other) > Math.max(SUPPORT.poor, 0.6 * merit(best)))) {
    throw new InputError('the scan shows two knees. Say which side to segment')
  }
  const cutOff = [FEMUR, TIBIA].find((bone) => best.seen[bone] < LEAST_SEEN)
  if (cutOff !== undefined) {
    const percent = Math.round(100 * best.seen[cutOff])
    throw new InputError(
      `the scan shows too little of the knee: ${percent}% of the ${BONES[cutOff].name}'s joint end. Supply the bones to segment its cartilage`,
    )
  }
  const warnings = sideWarnings(best, here, side)
  if (Math.min(best.support[FEMUR], best.support[TIBIA]) < SUPPORT.none || merit(best) < SUPPORT.poor) {
    const cause = warnings.length > 0 && side ? `as a ${side} knee` : 'perhaps for an implant, a fracture or motion'
    if (!guided) throw new InputError(`the knee model fits this scan badly, ${cause}. ${ADVICE}`)
    warnings.push('The edges in the scan bear out the guided bones only weakly. Check them in all three planes.')
  }
  return { attempt: best, warnings }
}

function sideWarnings(best: Attempt, attempts: readonly Attempt[], told?: Side): string[] {
  const side = sideOf(best.knee)
  const rival = attempts.find(({ knee }) => sideOf(knee) !== side)
  if (!rival) return []
  if (told) {
    return merit(rival) > SURE_OF_SIDE * merit(best) ? [contradictedSide(told)] : []
  }
  return merit(best) < SURE_OF_SIDE * merit(rival) ? [uncertainSide(side)] : []
}
