import type { Compute } from '../compute/compute.ts'
import { resize } from '../filters/resize.ts'
import type { Label } from '../volume/labels.ts'
import { quantile, sortedSample } from '../volume/statistics.ts'
import { withVoxels, type Volume } from '../volume/volume.ts'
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

function usualRange(map: Volume, mask: Volume): BrainMap['range'] {
  const sorted = sortedSample(map.voxels, mask.voxels)
  return [quantile(sorted, 0.005), quantile(sorted, 0.995)]
}

/** The intermediate maps of one kind, on the grid of the prepared brain. They are zero outside its mask. */
export function* mapsOf(
  kind: BrainMapKind,
  compute: Compute,
  brain: PreparedBrain,
  fit: TissueFit,
  labels: readonly Label[],
): Generator<BrainMap> {
  const { mask, offset } = brain
  const image = brain.channels[0]
  const mapOf = (name: string, title: string, valueAt: (at: number) => number, range?: BrainMap['range']): BrainMap => {
    const voxels = new Float32Array(image.length)
    for (let at = 0; at < voxels.length; at++) if (mask.voxels[at]) voxels[at] = valueAt(at) || 0
    const volume = withVoxels(mask, voxels)
    return { name, title, range: range ?? usualRange(volume, mask), volume }
  }
  const perClass = (name: string, title: string, valueAt: (k: number, at: number) => number): BrainMap[] =>
    labels.map((label, k) =>
      mapOf(`${name}-${FILE_NAMES[k]}`, `${label.name}: ${title}`, (at) => valueAt(k, at), [0, 1]),
    )

  if (kind === 'prior') {
    if (!fit.prior) return
    const odds = fit.prior.logOdds.map((map) => map && resize(compute, map, mask).voxels.map(Math.exp))
    yield* perClass(
      'prior',
      'prior',
      (k, at) => (odds[k]?.[at] ?? 1) / odds.reduce((sum, plane) => sum + (plane?.[at] ?? 1), 0),
    )
    return
  }
  const shares = kind === 'probabilities' || kind === 'residual' ? labels.map((_, k) => fit.share(k).voxels) : []
  if (kind === 'probabilities') return yield* perClass('probability', 'fraction', (k, at) => shares[k][at])

  const gain = fit.gain().voxels
  if (kind === 'bias') yield mapOf('bias', 'Bias field', (at) => gain[at])
  if (kind === 'corrected') yield mapOf('corrected', 'Corrected image', (at) => image[at] / gain[at] - offset)
  if (kind === 'residual') {
    // A = sum_k W_k mu_k, and R = y - A b
    const modelled = (at: number): number =>
      shares.reduce((sum, share, k) => sum + share[at] * fit.classes[k].mean[0], 0)
    yield mapOf('bias-removed', 'Bias-removed image', (at) => modelled(at) - offset)
    yield mapOf('residual', 'Residual', (at) => image[at] - modelled(at) * gain[at])
  }
}
