import { normal, seededRandom } from '../../random.ts'
import { scaling, transformPoint } from '../../volume/affine.ts'
import { perAxis, type Vec3 } from '../../volume/vector.ts'
import { indexOfOffset, voxelCount, withVoxels, type Grid, type Volume } from '../../volume/volume.ts'
import { CORTEX, FIBRES, FLUID, headAnatomy, LESION, MATERIALS } from './anatomy.ts'

/** Signals in the order of `MATERIALS`. */
const SIGNALS = {
  t1: [0, 130, 400, 560, 470, 50, 330, 850],
  t2: [0, 950, 470, 330, 680, 50, 220, 560],
  flair: [0, 90, 520, 420, 820, 50, 260, 620],
}
const NOISE = 16
const EXTENT_MM: Vec3 = [176, 212, 186]
const CORNER_LPS: Vec3 = [-88, -106, -100]

export interface SyntheticHead<Contrast extends string> {
  images: Record<Contrast, Volume<Int16Array>>
  /** 1 CSF, 2 grey matter, 3 white matter and the lesions in it. */
  labels: Volume<Uint8Array>
  lesions: Volume<Uint8Array>
}

/** An imaginary head, with partial volumes, a bias field and Rician noise. */
export function syntheticHead<Contrast extends keyof typeof SIGNALS>(
  spacingMm: Vec3,
  contrasts: readonly Contrast[],
): SyntheticHead<Contrast> {
  const grid: Grid = {
    dimensions: perAxis((axis) => Math.ceil(EXTENT_MM[axis] / spacingMm[axis])),
    voxelToLps: scaling(spacingMm, CORNER_LPS),
  }
  const count = voxelCount(grid)
  const [labels, lesions] = [new Uint8Array(count), new Uint8Array(count)]
  const images = contrasts.map(() => new Int16Array(count))
  const materialsAt = headAnatomy(Math.min(...spacingMm))
  const shares = new Float64Array(MATERIALS.length)
  const random = seededRandom(11)
  const noise = new Float32Array(1 << 16).map(() => NOISE * normal(random))
  const drawNoise = (): number => noise[(random() * noise.length) | 0]
  for (let at = 0; at < count; at++) {
    const point = transformPoint(grid.voxelToLps, indexOfOffset(grid, at))
    materialsAt(point, shares)
    const white = shares[FIBRES] + shares[LESION]
    const largest = Math.max(shares[FLUID], shares[CORTEX], white)
    if (shares[FLUID] + shares[CORTEX] + white > 0.5)
      labels[at] = largest === white ? 3 : largest === shares[CORTEX] ? 2 : 1
    if (shares[LESION] > 0.5) lesions[at] = 1
    const gain = 1 + point[1] / 900 + point[2] / 1200 - (point[0] / 330) ** 2
    for (let channel = 0; channel < images.length; channel++) {
      const signals = SIGNALS[contrasts[channel]]
      let signal = 0
      for (let n = 0; n < shares.length; n++) signal += shares[n] * signals[n]
      images[channel][at] = Math.sqrt((gain * signal + drawNoise()) ** 2 + drawNoise() ** 2)
    }
  }
  const named = Object.fromEntries(contrasts.map((contrast, channel) => [contrast, withVoxels(grid, images[channel])]))
  return {
    images: named as SyntheticHead<Contrast>['images'],
    labels: withVoxels(grid, labels),
    lesions: withVoxels(grid, lesions),
  }
}
