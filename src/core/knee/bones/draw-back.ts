import type { Compute } from '../../compute/compute.ts'
import { clamp } from '../../numbers.ts'
import { deform } from '../../shape/deform.ts'
import { rulerBetween, sampleProfiles, type Ruler } from '../../shape/profiles.ts'
import { agreeWithNeighbours } from '../../shape/smooth-choice.ts'
import type { Surface } from '../../shape/surface.ts'
import { softTargets, type Targets } from '../../shape/targets.ts'
import { median } from '../../volume/statistics.ts'
import type { Volume } from '../../volume/volume.ts'
import type { BoneModel } from '../model.ts'
import { USUALLY_COVERED } from './contacts.ts'
import { heightsOver } from './swelling.ts'

/** The range of log intensities that pass for cartilage. */
interface Shades {
  darkest: number
  brightest: number
}

const PASSES = [
  { reachMm: 4, stiffness: 20 },
  { reachMm: 2, stiffness: 6 },
]
const FURTHEST_OUT_MM = 1.5
const STEP_MM = 0.25
/** How far a profile runs on before and after its ruler, in steps. */
const [BEFORE, AFTER] = [6, 24]
/** The step in log intensity that counts half. */
const HALF_STEP = 0.35
/** `model` is per mm² off its shape, and `neighbours` per mm between them. */
const WEIGHT = { line: 0.3, surface: 1.1, unlike: 1.1, thickness: 2, model: 0.09, neighbours: 0.07 }
const SHARPNESS = 6
/** Vertices that have cartilage less often stay where they are, with this precision. */
const [SELDOM_COVERED, STAYING] = [0.3, 0.3]

/**
 * Moves a surface to beneath a layer of cartilage of the given shades, where it has swollen over that. `home` is the
 * model's shape, and `overrule` has the last word on the targets.
 */
export function drawBack(
  compute: Compute,
  image: Volume,
  { surface, home, model }: { surface: Surface; home: Surface; model: BoneModel },
  shades: Shades,
  overrule: (targets: Targets, surface: Surface) => Targets,
): Surface {
  for (const { reachMm, stiffness } of PASSES) {
    const ruler = rulerBetween(-reachMm, FURTHEST_OUT_MM, STEP_MM)
    surface = compute.scratch(() => {
      const scores = scoreLayers(compute, image, surface, model, ruler, shades)
      const targets = chooseDepths(compute, scores, ruler, surface, home, model)
      return deform(compute, surface, overrule(targets, surface), stiffness)
    })
  }
  return surface
}

const saturate = (step: number): number => step / (HALF_STEP + Math.abs(step))

/**
 * How well each place does as the bone's edge: any dark line is there, and from it cartilage runs evenly for about its
 * usual thickness, up to an edge.
 */
function scoreLayers(
  compute: Compute,
  image: Volume,
  surface: Surface,
  { cartilageFrequency, cartilageMm }: BoneModel,
  ruler: Ruler,
  { darkest, brightest }: Shades,
): Float32Array {
  const length = BEFORE + ruler.length + AFTER
  const longer = { ...ruler, firstMm: ruler.firstMm - BEFORE * STEP_MM, length }
  const { profiles, clarity } = sampleProfiles(compute, image, surface, longer, { withinSlices: true })
  const scores = compute.reserve(Float32Array, clarity.length * ruler.length).fill(NaN)
  const [unlike, edges] = [0, 1].map(() => new Float32Array(length))
  for (let v = 0; v < clarity.length; v++) {
    if (cartilageFrequency[v] < SELDOM_COVERED) continue
    const profile = profiles.subarray(v * length, (v + 1) * length)
    for (let at = 3; at < length - 3; at++) {
      unlike[at] = saturate(Math.max(0, profile[at] - brightest, darkest - profile[at]))
      edges[at] = saturate(Math.abs(profile[at + 3] - profile[at - 3]))
    }
    const usual = clamp(cartilageMm[v], 1, 4) / STEP_MM
    for (let s = 0, at = BEFORE; s < ruler.length; s++, at++) {
      const line = profile[at - 1]
      const fall = saturate(profile[at - 5] - line)
      const rise = saturate(Math.min(profile[at + 2], brightest) - line)
      const layer = cartilageFrequency[v] * bestLayer(unlike, edges, at, usual)
      scores[v * ruler.length + s] = clarity[v] * (WEIGHT.line * (fall + rise) + layer)
    }
  }
  return scores
}

/** The score of the best layer that starts at a place, and is from 0.5 to 1.3 times as thick as `usual`, in steps. */
function bestLayer(unlike: Float32Array, edges: Float32Array, start: number, usual: number): number {
  let best = -Infinity
  for (let steps = 2, sum = 0; steps <= 1.3 * usual; steps++) {
    sum += unlike[start + steps - 1]
    if (steps < usual / 2) continue
    const seen = WEIGHT.surface * edges[start + steps] - (WEIGHT.unlike * sum) / (steps - 1)
    best = Math.max(best, seen - WEIGHT.thickness * (steps / usual - 1) ** 2)
  }
  return best
}

/** The model has swollen with the surface, so the depths are held near its shape less the median of their excess. */
function chooseDepths(
  compute: Compute,
  scores: Float32Array,
  ruler: Ruler,
  { points, normals, triangles }: Surface,
  home: Surface,
  { cartilageFrequency }: BoneModel,
): Targets {
  const awayMm = heightsOver({ points: home.points, normals }, points)
  const alone = softTargets(compute, scores, ruler, SHARPNESS)
  const shiftMm = median(
    awayMm.map((mm, v) =>
      cartilageFrequency[v] > USUALLY_COVERED && alone.precisions[v] > 0 ? mm + alone.offsetsMm[v] : NaN,
    ),
  )
  for (let v = 0; v < awayMm.length; v++) {
    const firstMm = awayMm[v] + ruler.firstMm - shiftMm * cartilageFrequency[v]
    for (let s = 0; s < ruler.length; s++) scores[v * ruler.length + s] -= WEIGHT.model * (firstMm + s * STEP_MM) ** 2
  }
  agreeWithNeighbours(compute, [{ triangles, scores }], WEIGHT.neighbours * STEP_MM)
  const targets = softTargets(compute, scores, ruler, SHARPNESS)
  for (let v = 0; v < awayMm.length; v++) if (cartilageFrequency[v] < SELDOM_COVERED) targets.precisions[v] = STAYING
  return targets
}
