import { InputError } from '../errors.ts'
import { sum } from '../numbers.ts'
import { boundingBox, gridOfBox } from '../volume/box.ts'
import { BRAIN_LABELS } from '../volume/label-tables.ts'
import { spacingMm, voxelVolumeMl, type Mask } from '../volume/volume.ts'
import { LEAST_LIKENESS } from './atlas.ts'
import type { TissueFit } from './methods/method.ts'
import type { PreparedBrain } from './prepare.ts'
import { GREY, WHITE } from './tissues.ts'

/** From a newborn's cranium to beyond the largest adult's, and the least that is surely most of a brain. */
const [LEAST_ML, MOST_ML, WHOLE_ML] = [300, 2600, 900]
const HOPELESS_LIKENESS = 0.25
const LEAST_CLASS_SHARE = 0.002
/** Between two classes' means, as a share of the span of all three. */
const LEAST_GAP = 0.02
/** White matter's share of the tissue is about 0.4 in health. */
const WHITE_SHARES = [0.2, 0.7]
/** A grown brain's width, and its length over its width. */
const WIDTHS_MM = [110, 170]
const ELONGATIONS = [1.08, 1.6]
/** The gap between grey and white matter, in standard deviations, below which intensity hardly tells them apart. */
const LEAST_SEPARATION = 4
const THICK_SLICE_MM = 4

const within = (value: number, [low, high]: number[]): boolean => value >= low && value <= high

/**
 * Throws if the result cannot be a brain's, and returns what makes it doubtful. A mask that the user gave may cover any
 * part of a brain, so it is held to less than one that we found.
 */
export function checkPlausible(
  brain: PreparedBrain,
  fit: TissueFit,
  vouched: { mask: boolean; contrast: boolean },
): string[] {
  const { mask } = brain
  const voxelCounts = fit.totals()
  const total = sum(voxelCounts)
  const totalMl = total * voxelVolumeMl(mask)
  const warnings = contrastWarnings(brain, fit)
  if (fit.likeness === undefined) {
    if (!vouched.mask)
      warnings.push(
        'The scan is thin or has no orientation, so that the brain mask could not be checked against anatomy. Review it.',
      )
  } else if (fit.likeness < LEAST_LIKENESS) {
    if (!vouched.mask && !hasBrainShape(mask))
      throw new InputError('the scan does not seem to show a head. If it does, give a brain mask')
    if (fit.likeness < HOPELESS_LIKENESS && totalMl > WHOLE_ML && !vouched.contrast) {
      throw new InputError(
        'no contrast gives tissues that lie as in a brain; a large tumour, a contrast agent or a wrong orientation can cause that. To segment it anyway, name the contrast',
      )
    }
    warnings.push(
      'The tissues do not lie as in a usual brain. A tumour, a contrast agent, a poor mask or a wrong orientation can cause that: review the result.',
    )
  } else if (totalMl < LEAST_ML) {
    warnings.push(`The mask holds ${Math.round(totalMl)} ml, less than a whole brain.`)
  }
  if (!mask.orientationUnknown && totalMl > MOST_ML) {
    throw new InputError(
      `a brain of ${Math.round(totalMl)} ml is impossible: the mask takes in more than the brain, or the voxel size is wrong`,
    )
  }
  const empty = voxelCounts.findIndex((count) => count < LEAST_CLASS_SHARE * total)
  if (empty >= 0)
    throw new InputError(
      `the class ${BRAIN_LABELS[empty].name} came out empty: the mask does not hold three tissues that differ`,
    )
  const means = fit.classes.map(({ mean }) => mean[0]).sort((a, b) => a - b)
  if (
    brain.channels.length === 1 &&
    Math.min(means[1] - means[0], means[2] - means[1]) < LEAST_GAP * (means[2] - means[0])
  ) {
    throw new InputError(
      'two classes came out with the same intensity: the mask does not hold three tissues that differ',
    )
  }
  if (totalMl > WHOLE_ML && !hasUsualWhiteShare(voxelCounts)) {
    throw new InputError(
      `white matter came out as ${Math.round(100 * whiteShare(voxelCounts))}% of the tissue, which is impossible: the image, taken for ${brain.contrast.toUpperCase()}, does not tell it from grey matter`,
    )
  }
  return warnings
}

const whiteShare = (sizes: readonly number[]): number => sizes[WHITE] / (sizes[GREY] + sizes[WHITE])

export function hasUsualWhiteShare(sizes: readonly number[]): boolean {
  return within(whiteShare(sizes), WHITE_SHARES)
}

export function hasBrainShape(mask: Mask): boolean {
  const [widthMm, lengthMm] = gridOfBox(mask, boundingBox(mask)!).dimensions.map(
    (length, axis) => length * spacingMm(mask)[axis],
  )
  return within(widthMm, WIDTHS_MM) && within(lengthMm / widthMm, ELONGATIONS)
}

function contrastWarnings({ mask, channels, contrast }: PreparedBrain, { classes }: TissueFit): string[] {
  const [grey, white] = [classes[GREY], classes[WHITE]]
  const variance = (grey.covariance[0]?.[0] + white.covariance[0]?.[0]) / 2
  const indistinct =
    contrast === 'flair' ||
    (contrast !== 't1' && Math.abs(grey.mean[0] - white.mean[0]) < LEAST_SEPARATION * Math.sqrt(variance))
  const thickestMm = Math.max(...spacingMm(mask))
  return [
    ...(channels.length === 1 && indistinct
      ? [
          `Grey and white matter differ little on this ${contrast.toUpperCase()}, so that their boundary is unreliable. Add a T1.`,
        ]
      : []),
    ...(thickestMm > THICK_SLICE_MM
      ? [`Slices of ${thickestMm.toFixed(1)} mm are thicker than the cortex, so that volumes are rough.`]
      : []),
  ]
}
