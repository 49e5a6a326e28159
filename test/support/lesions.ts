import { join } from 'node:path'
import { normal, seededRandom } from '../../src/core/random.ts'
import { scaling } from '../../src/core/volume/affine.ts'
import { neutralLabel } from '../../src/core/volume/labels.ts'
import { saved } from './scans.ts'
import { volumeOf } from './volumes.ts'

const SPACING = [1, 1.1, 1.5]
export const LESION_GRID = { dimensions: [57, 49, 31], voxelToLps: scaling(SPACING, [-20, 14, 33]) }
const MIDDLE = [28, 24, 15]

const offsetMm = (index) => index.map((value, axis) => (value - MIDDLE[axis]) * SPACING[axis])
const within = (index, { centre, radius }) =>
  Math.hypot(...offsetMm(index).map((mm, axis) => mm - centre[axis])) < radius

/**
 * A noisy head with a lesion in the middle and a smaller one that `seed` places; the first has a core, label 5.
 * A decoy is as bright on FLAIR, but bright on T1 too. `lesions: false` leaves the decoy alone.
 */
export function lesionCase(seed, { lesions = true, core = false } = {}) {
  const random = seededRandom(seed)
  const around = (turn) => [15 * Math.cos(seed + turn), 15 * Math.sin(seed + turn), 6 * Math.sin(3 * seed + turn)]
  const balls = lesions
    ? [
        { centre: [0, 0, 0], radius: 6 },
        { centre: around(0), radius: 4 },
      ]
    : []
  const decoy = { centre: around(3), radius: 4 }
  const inCore = (index) => core && within(index, { centre: [0, 0, 0], radius: 3.5 })
  const inHead = (index) => Math.hypot(...offsetMm(index).map((mm, axis) => mm / [27, 25, 21][axis])) < 1
  const inLesion = (index) => balls.some((ball) => within(index, ball))
  const image = (valueAt) =>
    volumeOf(LESION_GRID, Float32Array, (index) =>
      inHead(index) ? 100 + 8 * Math.sin(index[0] / 3 + seed) + 5 * normal(random) + valueAt(index) : 0,
    )
  const labels = volumeOf(LESION_GRID, Uint8Array, (index) => (inCore(index) ? 5 : Number(inLesion(index))))
  return {
    flair: image((index) => 55 * Number(inLesion(index) || within(index, decoy))),
    t1: image((index) => (within(index, decoy) ? 50 : inCore(index) ? -70 : inLesion(index) ? -20 : 0)),
    labels: { ...labels, labels: (core ? [1, 5] : [1]).map(neutralLabel) },
    mask: volumeOf(LESION_GRID, Uint8Array, (index) => Number(inHead(index))),
  }
}

/** Writes each volume as `<name>.nii.gz`. Resolves to the folder. */
export async function savedCase(folder, volumes) {
  await Promise.all(Object.entries(volumes).map(([name, volume]) => saved(join(folder, `${name}.nii.gz`), volume)))
  return folder
}
