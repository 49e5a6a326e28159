import type { Compute } from '../compute/compute.ts'
import { InputError } from '../errors.ts'
import { standardise } from '../kernels/normalise.wasm.ts'
import { quantile, sortedSample } from '../volume/statistics.ts'
import type { Mask, Volume } from '../volume/volume.ts'
import { isPlanar } from './region.ts'

export const NORMALISATIONS = ['mode', 'upper', 'median', 'hounsfield'] as const
export type Normalisation = (typeof NORMALISATIONS)[number]

interface Scale {
  centre: number
  unit: number
}

/** From the ascending values of a region. All but the last follow any change of offset and gain. */
const SCALES: Record<Normalisation, (sorted: Float32Array) => Scale> = {
  // The commonest tissue and its spread, which even a large tumour hardly moves.
  mode: (sorted) => {
    const [from, to] = shortestHalf(sorted)
    return { centre: (from + to) / 2, unit: (to - from) / 1.35 }
  },
  // The bright end of normal tissue, which is what small lesions must be told from.
  upper: (sorted) => ({ centre: quantile(sorted, 0.9), unit: quantile(sorted, 0.9) - quantile(sorted, 0.6) }),
  // For pictures, whose histograms have no steady peak.
  median: (sorted) => ({ centre: quantile(sorted, 0.5), unit: (quantile(sorted, 0.9) - quantile(sorted, 0.1)) / 2.56 }),
  // The same for every scan, with the finest bytes in soft tissue.
  hounsfield: () => ({ centre: 40, unit: 20 }),
}

/** Much of a volume's box lies outside its region. */
const SAMPLE_SIZE = { solid: 50_000, planar: 10_000 }
/** Beyond this many units values are compressed, so that bone or a bright vessel does not swamp its surroundings. */
const KNEE = 8

/**
 * Rescales intensities in place, in the solver's memory. A voxel that is not a number, or that lies outside the region of
 * an image without fixed units, becomes 0: it looks like normal tissue, whether or not the skull was stripped.
 */
export function normalise(
  compute: Compute,
  image: Volume<Float32Array>,
  region: Mask,
  method: Normalisation,
  mayHoldAir: boolean,
): void {
  const { voxels } = image
  const inside = region.voxels
  const sample = sortedSample(voxels, inside, SAMPLE_SIZE[isPlanar(region) ? 'planar' : 'solid'])
  const { centre, unit: spread } = SCALES[method](mayHoldAir ? withoutAir(sample) : sample)
  const unit = spread || (sample.at(-1)! - sample[0]) / 4
  if (!(unit > 0)) throw new InputError('a channel has the same value throughout the region to segment')
  const sliceLength = image.dimensions[0] * image.dimensions[1]
  compute.scratch(() =>
    compute.run(standardise, image.dimensions[2], {
      values: voxels,
      mask: compute.share(Uint8Array, inside),
      everywhere: Number(method === 'hounsfield'),
      centre,
      unit,
      knee: KNEE,
      sliceLength,
    }),
  )
}

/** Leaves out the darkest tenth of the range, if so much lies there that it must be the air around the patient. */
function withoutAir(sorted: Float32Array): Float32Array {
  const [low, high] = [quantile(sorted, 0.01), quantile(sorted, 0.99)]
  const first = sorted.findIndex((value) => value > low + 0.1 * (high - low))
  return first > 0.2 * sorted.length ? sorted.subarray(first) : sorted
}

/** The narrowest range that holds half of the values. */
function shortestHalf(sorted: Float32Array): [number, number] {
  const half = sorted.length >> 1
  let best = 0
  for (let start = 1; start + half < sorted.length; start++) {
    if (sorted[start + half] - sorted[start] < sorted[best + half] - sorted[best]) best = start
  }
  return [sorted[best], sorted[best + half]]
}
