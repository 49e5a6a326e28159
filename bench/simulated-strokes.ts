import type { Compute } from '../src/core/compute/compute.ts'
import { distanceMm } from '../src/core/filters/distance.ts'
import { BACKGROUND_STROKE, LESION_LABEL } from '../src/core/lesion/parameters.ts'
import { indexOfOffset, withVoxels, type Volume } from '../src/core/volume/volume.ts'

/** Offset, length and label. */
export type Run = [number, number, number]

/** In voxels for a volume; a picture's pixels are four times finer. */
const [HALF_LENGTH, HALF_WIDTH] = [15, 1]

/**
 * A user's next two strokes: a straight line of lesion through the deepest part of what was missed, and one of
 * background through the deepest false find. With nothing found yet, the background goes beside the lesion.
 */
export function nextStrokes(compute: Compute, truth: Volume, found?: ArrayLike<number>): Run[] {
  const filled = (holds: (offset: number) => boolean): Uint8Array => {
    const mask = new Uint8Array(truth.voxels.length)
    for (let offset = 0; offset < mask.length; offset++) if (holds(offset)) mask[offset] = 1
    return mask
  }
  const deepest = (holds: (offset: number) => boolean): number | undefined =>
    compute.scratch(() => {
      const depths = distanceMm(compute, withVoxels(truth, filled(holds)), { to: 'outside' }).voxels
      let best = 0
      for (let offset = 1; offset < depths.length; offset++) if (depths[offset] > depths[best]) best = offset
      return depths[best] > 0 ? best : undefined
    })
  const scale = truth.dimensions[2] === 1 ? 4 : 1
  const [nx] = truth.dimensions
  const missed = deepest((offset) => truth.voxels[offset] > 0 && !found?.[offset])
  let wrong = found ? deepest((offset) => truth.voxels[offset] === 0 && found[offset] > 0) : missed!
  if (!found) {
    while (truth.voxels[wrong!] > 0) wrong! += nx
    wrong! += 4 * scale * nx
  }
  const line = (centre: number | undefined, label: number): Run[] => {
    if (centre === undefined) return []
    const [i] = indexOfOffset(truth, centre)
    const runs: Run[] = []
    for (let dj = -HALF_WIDTH * scale; dj <= HALF_WIDTH * scale; dj++) {
      for (let di = Math.max(-i, -HALF_LENGTH * scale); di <= Math.min(nx - 1 - i, HALF_LENGTH * scale); di++) {
        const offset = centre + di + nx * dj
        const isRight = label === BACKGROUND_STROKE ? truth.voxels[offset] === 0 : truth.voxels[offset] > 0
        if (isRight) runs.push([offset, 1, label])
      }
    }
    return runs
  }
  return [...line(missed, LESION_LABEL.value), ...line(wrong, BACKGROUND_STROKE)]
}
