import type { Compute } from '../compute/compute.ts'
import { InputError } from '../errors.ts'
import { smooth } from '../filters/gaussian.ts'
import { interpolate } from '../filters/interpolate.ts'
import { resize } from '../filters/resize.ts'
import { align, type Alignment } from '../registration/align.ts'
import { binning, conditionalMeans, pickLandmarks } from '../registration/landmarks.ts'
import { compose, IDENTITY, invert, scaling, transformPoint, type Affine } from '../volume/affine.ts'
import { indexMap, sampleLinear } from '../volume/resample.ts'
import { distance, subtract, type Vec3 } from '../volume/vector.ts'
import { spacingMm, withVoxels, type Mask, type Volume } from '../volume/volume.ts'
import { findHead } from './extraction/head.ts'
import { sampleOffsets, sortedValues } from './samples.ts'
import { coarsen } from './surface.ts'

const BLURS_MM = [6, 3, 1.5]
const LANDMARK_COUNT = 8000
/** A smaller movement is within the error of finding it, and resampling for it would only blur the channel. */
const LEAST_MOVEMENT_MM = 0.5
const LEAST_COVERAGE = 0.5
/** Below this correlation ratio, two images do not show the same anatomy in the same place. */
const LEAST_AGREEMENT = 0.15

/** Another contrast on the image's grid, rigidly aligned to it inside the mask if the patient moved. */
export function placeChannel(
  compute: Compute,
  channel: Volume,
  image: Volume,
  mask: Mask,
  mayAlign: boolean,
): { volume: Volume; warnings: string[] } {
  const warnings: string[] = []
  let imageToChannel = IDENTITY
  if (mayAlign && !image.dimensions.includes(1)) {
    const { transform, movementMm } = findMovement(compute, channel, image, mask)
    if (movementMm >= LEAST_MOVEMENT_MM) {
      imageToChannel = transform
      warnings.push(`was aligned to the image, which moved it by up to ${movementMm.toFixed(1)} mm.`)
    }
  }
  const moved = { ...channel, voxelToLps: compose(invert(imageToChannel), channel.voxelToLps) }
  const volume = interpolate(compute, moved, image, NaN)
  const missing = fillFromImage(volume.voxels, image, mask)
  if (missing > 0.001)
    warnings.push(`misses ${(100 * missing).toFixed(1)}% of the brain, where the image alone decides.`)
  return { volume, warnings }
}

function findMovement(
  compute: Compute,
  channel: Volume,
  image: Volume,
  mask: Mask,
): { transform: Affine; movementMm: number } {
  let best: Alignment | undefined
  let movementMm = 0
  for (const blurMm of BLURS_MM) {
    compute.scratch(() => {
      const [fixed, moving] = [image, channel].map((volume) => blurred(compute, volume, blurMm))
      const toMask = indexMap(fixed, mask)
      const landmarks = pickLandmarks(
        fixed,
        LANDMARK_COUNT,
        (index) => sampleLinear(mask, ...transformPoint(toMask, index), 0) > 0.5,
      )
      // Scans of different sessions share no coordinates, so the heads' centres are tried as a start too.
      const starts = best
        ? [best.transform]
        : [
            IDENTITY,
            scaling([1, 1, 1], subtract(findHead(compute, moving).centreLps, findHead(compute, fixed).centreLps)),
          ]
      const merit = ({ correlationRatio, overlap }: Alignment): number => correlationRatio * Math.sqrt(overlap)
      best = starts
        .map((start) => align(landmarks, moving, start, 'rigid'))
        .reduce((a, b) => (merit(b) > merit(a) ? b : a))
      movementMm = 0
      for (let n = 0; n < landmarks.points.length; n += 3) {
        const point: Vec3 = [landmarks.points[n], landmarks.points[n + 1], landmarks.points[n + 2]]
        movementMm = Math.max(movementMm, distance(point, transformPoint(best.transform, point)))
      }
    })
  }
  return { transform: best!.transform, movementMm }
}

function blurred(compute: Compute, volume: Volume, blurMm: number): Volume<Float32Array> {
  const finite = compute.copy(Float32Array, volume.voxels)
  for (let at = 0; at < finite.length; at++) if (!Number.isFinite(finite[at])) finite[at] = 0
  const coarse = resize(compute, withVoxels(volume, finite), coarsen(volume, blurMm))
  return smooth(compute, coarse, Math.max(blurMm, Math.min(...spacingMm(coarse))) * 0.8)
}

/** Replaces what the channel lacks by its mean at the image's intensity, which adds no evidence. Returns that share of the mask. */
function fillFromImage(channel: Float32Array, image: Volume, mask: Mask): number {
  const samples = sampleOffsets(mask, [image.voxels])
  const binOf = binning(sortedValues(image.voxels, samples))
  const { means, seen, variance, residualVariance } = conditionalMeans(
    samples.map((at) => binOf(image.voxels[at])),
    samples.map((at) => channel[at]),
  )
  if (seen < LEAST_COVERAGE * samples.length) {
    throw new InputError(
      `the channel covers only ${Math.round((100 * seen) / samples.length)}% of the brain in the image`,
    )
  }
  if (!(1 - residualVariance / variance >= LEAST_AGREEMENT))
    throw new InputError('the channel does not line up with the image: is it of the same head?')
  for (let at = 0; at < channel.length; at++)
    if (mask.voxels[at] && !Number.isFinite(channel[at])) channel[at] = means[binOf(image.voxels[at])]
  return 1 - seen / samples.length
}
