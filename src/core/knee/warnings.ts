import { spacingMm, type Grid } from '../volume/volume.ts'
import { BONES, type Side } from './anatomy.ts'
import { COMPARTMENTS } from './cartilage/compartments.ts'
import type { KneeMeasurements } from './cartilage/measure.ts'
import type { PlacedKnee } from './placed-knee.ts'

const WHOLE = 0.9

export const uncertainSide = (side: Side): string =>
  `The side is uncertain, and was taken to be ${side}. If it is not, say so and run again.`

export const contradictedSide = (told: Side): string =>
  `The knee was segmented as a ${told} one, but is shaped like the other side's. Medial and lateral may be swapped.`

export const FAINT_JOINT_SURFACES =
  "Where the bones meet, the cartilage is worn away or about as dark as the marrow, so the scan hardly shows the bones' edges. The joint surfaces may be off by 1 mm or more, and the cartilage's figures are unreliable. Check them in all three planes."

export const thickSlicesWarning = (grid: Grid): string =>
  `The slices are ${Math.max(...spacingMm(grid)).toFixed(1)} mm apart, so thickness and denuded area are unreliable.`

/** What a reader of the figures must know: which bones and compartments they lack, and whether thickness holds. */
export function measurementWarnings(
  grid: Grid,
  { surfaces }: PlacedKnee,
  { compartments, thicknessReliable }: KneeMeasurements,
): string[] {
  const warnings = BONES.filter((_, bone) => !surfaces[bone]).map(
    ({ name }) => `With no ${name}, its cartilage is left out.`,
  )
  const partial = COMPARTMENTS.filter(
    ({ name, bone }) => surfaces[bone] && !compartments.some((found) => found.name === name && found.seen >= WHOLE),
  )
  if (partial.length > 0) {
    const names = partial.map(({ name }) => name.toLowerCase()).join(', ')
    warnings.push(`The scan shows only part of the knee, so the figures are incomplete for: ${names}.`)
  }
  if (!thicknessReliable) warnings.push(thickSlicesWarning(grid))
  return warnings
}
