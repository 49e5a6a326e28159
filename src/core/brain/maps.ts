import type { Compute } from '../compute/compute.ts'
import { reindex } from '../filters/reindex.ts'
import { resize } from '../filters/resize.ts'
import type { Label } from '../volume/labels.ts'
import { quantile, sortedSample } from '../volume/statistics.ts'
import { voxelCount, withVoxels, type Grid, type Volume } from '../volume/volume.ts'
import type { TissueFit } from './methods/method.ts'
import type { BrainMapKind } from './parameters.ts'
import type { PreparedBrain } from './prepare.ts'

export interface BrainMap {
  name: string
  title: string
  range: readonly [number, number]
  volume: Volume<Float32Array>
}

const FILE_NAMES = ['csf', 'grey', 'white', 'scalp']
/** Finer than a fit converges. The digits beyond would be most of a compressed file. */
const FRACTION_STEPS = 2 ** 15

function usualRange(map: Volume, mask: Volume): BrainMap['range'] {
  const sorted = sortedSample(map.voxels, mask.voxels)
  return [quantile(sorted, 0.005), quantile(sorted, 0.995)]
}

/** How to make a map. `values` may allocate, and gives the value at an offset of the prepared brain. */
interface Recipe {
  name: string
  title: string
  range?: BrainMap['range']
  values(): (at: number) => number
}

/** The intermediate maps on the image's grid, zero outside the mask. They are large, so each overwrites the one before. */
export function* mapsOn(
  image: Grid,
  kinds: readonly BrainMapKind[],
  compute: Compute,
  brain: PreparedBrain,
  fit: TissueFit,
  labels: readonly Label[],
): Generator<BrainMap> {
  const { mask } = brain
  let onImage: Float32Array | undefined
  for (const { name, title, range, values } of kinds.flatMap((kind) => recipesOf(kind, compute, brain, fit, labels))) {
    const target = (onImage ??= compute.allocate(Float32Array, voxelCount(image)))
    yield compute.scratch(() => {
      const valueAt = values()
      const map = withVoxels(mask, compute.allocate(Float32Array, voxelCount(mask)))
      for (let at = 0; at < map.voxels.length; at++) if (mask.voxels[at]) map.voxels[at] = valueAt(at) || 0
      return { name, title, range: range ?? usualRange(map, mask), volume: reindex(compute, map, image, target) }
    })
  }
}

function recipesOf(
  kind: BrainMapKind,
  compute: Compute,
  { mask, offset, channels: [image] }: PreparedBrain,
  fit: TissueFit,
  labels: readonly Label[],
): Recipe[] {
  const perClass = (name: string, title: string, values: (k: number) => (at: number) => number): Recipe[] =>
    labels.map((label, k) => ({
      name: `${name}-${FILE_NAMES[k]}`,
      title: `${label.name}: ${title}`,
      range: [0, 1],
      values: () => values(k),
    }))
  const withGain = (name: string, title: string, value: (at: number, gain: number) => number): Recipe => ({
    name,
    title,
    values() {
      const gain = fit.gain().voxels
      return (at) => value(at, gain[at])
    },
  })
  // A = sum_k W_k mu_k
  const modelled = (): ((at: number) => number) => {
    const shares = labels.map((_, k) => fit.share(k).voxels)
    return (at) => shares.reduce((sum, share, k) => sum + share[at] * fit.classes[k].mean[0], 0)
  }

  switch (kind) {
    case 'probabilities':
      return perClass('probability', 'fraction', (k) => {
        const share = fit.share(k).voxels
        return (at) => Math.floor(share[at] * FRACTION_STEPS + 0.5) / FRACTION_STEPS
      })
    case 'prior': {
      const { prior } = fit
      if (!prior) return []
      return perClass('prior', 'prior', (k) => {
        const logOdds = prior.logOdds.map((map) => map && resize(compute, map, mask).voxels)
        const odds = (l: number, at: number): number => Math.exp(logOdds[l]?.[at] ?? 0)
        return (at) => odds(k, at) / logOdds.reduce((sum, _, l) => sum + odds(l, at), 0)
      })
    }
    case 'bias':
      return [withGain('bias', 'Bias field', (_, gain) => gain)]
    case 'corrected':
      return [withGain('corrected', 'Corrected image', (at, gain) => image[at] / gain - offset)]
    case 'residual':
      return [
        {
          name: 'bias-removed',
          title: 'Bias-removed image',
          values() {
            const level = modelled()
            return (at) => level(at) - offset
          },
        },
        {
          name: 'residual',
          title: 'Residual',
          values() {
            const [level, gain] = [modelled(), fit.gain().voxels]
            return (at) => image[at] - level(at) * gain[at]
          },
        },
      ]
  }
}
