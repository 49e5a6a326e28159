import type { Compute } from '../../compute/compute.ts'
import { deform } from '../../shape/deform.ts'
import { rulerBetween, sampleProfiles } from '../../shape/profiles.ts'
import type { Surface } from '../../shape/surface.ts'
import { noTargets } from '../../shape/targets.ts'
import { median } from '../../volume/statistics.ts'
import type { Volume } from '../../volume/volume.ts'

const RULER = rulerBetween(-3, 2.5, 0.25)
const [PLATE_FROM, PLATE_TO, IN_CARTILAGE] = [-1.5, 0.75, 1.5].map((mm) =>
  Math.round((mm - RULER.firstMm) / RULER.stepMm),
)
const RISE_SHARE = 0.55
/** Deep cartilage is as dark as the bone's plate at all but short echo times, so part of a dark band belongs to it. */
const CARTILAGE_SHARE_OF_DARK = 0.5
const FURTHEST_OUT_MM = 1
/** Where there is no cartilage, the edge found is the outside of a dark line that periosteum and ligaments thicken. */
const IN_ELSEWHERE_MM = 0.25

/**
 * Beside dark marrow, moves a surface to where the signal has risen half-way from the bone's plate to its cartilage.
 * The logarithm in which the bones are fitted puts that edge too deep, by a good part of the cartilage's thickness.
 */
export function settleUnderCartilage(
  compute: Compute,
  image: Volume,
  surface: Surface,
  cartilageFrequency: Float32Array,
  marrowLevel: number,
): Surface {
  const { length } = RULER
  const { profiles, clarity } = sampleProfiles(compute, image, surface, RULER, { withinSlices: true })
  for (let v = 0; v < clarity.length; v++) {
    if (cartilageFrequency[v] === 0) continue
    for (let at = v * length; at < (v + 1) * length; at++) profiles[at] = Math.exp(profiles[at] - marrowLevel)
  }
  const levels = cartilageFrequency.map((frequency, v) => (frequency > 0.8 ? profiles[v * length + IN_CARTILAGE] : NaN))
  const cartilage = median(levels)
  const { offsetsMm, precisions } = noTargets(compute, levels.length)
  for (let v = 0; v < levels.length; v++) {
    const covered = Math.min(1, 2 * cartilageFrequency[v])
    const rise = covered > 0 ? findRise(profiles.subarray(v * length, (v + 1) * length), cartilage) : undefined
    offsetsMm[v] = covered * Math.min(FURTHEST_OUT_MM, rise?.mm ?? 0) - (1 - covered) * IN_ELSEWHERE_MM
    precisions[v] = 0.02 + covered * ((rise?.height ?? 0) * clarity[v]) ** 2 + 0.3 * (1 - covered)
  }
  return deform(compute, surface, { offsetsMm, precisions }, 2)
}

/** In a profile whose marrow is 1: where the bone ends, and the height of the rise there as a share of a full one. */
function findRise(profile: Float32Array, cartilage: number): { mm: number; height: number } | undefined {
  const plate = Math.min(...profile.subarray(PLATE_FROM, PLATE_TO))
  const from = profile.indexOf(plate, PLATE_FROM)
  // Fluid is brighter than cartilage, and would draw the edge up through it.
  const top = Math.min(cartilage, Math.max(...profile.subarray(from)))
  if (!(top > plate)) return undefined
  const level = plate + RISE_SHARE * (top - plate)
  const past = profile.findIndex((value, s) => s > from && value >= level)
  const crossing = past - (profile[past] - level) / (profile[past] - profile[past - 1] || 1)
  const darkness = profile.subarray(0, past).reduce((sum, value) => (value < 1 ? sum + 1 - value : sum), 0)
  return {
    mm: RULER.firstMm + RULER.stepMm * (crossing - CARTILAGE_SHARE_OF_DARK * darkness),
    height: (top - plate) / (cartilage - plate),
  }
}
