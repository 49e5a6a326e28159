import type { Mask } from '../volume/volume.ts'
import { ratio, type Figures } from './definitions.ts'

/** Four voxels at a time: the product adds a word's bytes in its highest. */
function countShared(a: Uint8Array, b: Uint8Array): number {
  const [wordsA, wordsB] = [a, b].map(
    ({ buffer, byteOffset, length }) => new Int32Array(buffer, byteOffset, length >> 2),
  )
  let count = 0
  for (let at = 0; at < wordsA.length; at++) count += Math.imul(wordsA[at] & wordsB[at], 0x01010101) >> 24
  for (let at = 4 * wordsA.length; at < a.length; at++) count += a[at] & b[at]
  return count
}

/** Of two masks of 0 and 1 on one grid, cut from a grid of `fieldVoxels`, which only kappa depends on. */
export function overlapFigures({ voxels: a }: Mask, { voxels: b }: Mask, fieldVoxels: number): Figures {
  const [reference, test, both] = [countShared(a, a), countShared(b, b), countShared(a, b)]
  const either = reference + test - both
  const total = Math.max(fieldVoxels, either)
  // kappa = (observed - chance) / (1 - chance), multiplied out.
  const chance = (reference * test) / total
  return {
    dice: ratio(2 * both, reference + test),
    jaccard: ratio(both, either),
    kappa: ratio(2 * (both - chance), reference + test - 2 * chance),
    sensitivity: ratio(both, reference),
    precision: ratio(both, test),
  }
}
