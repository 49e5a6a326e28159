import type { Compute } from '../../compute/compute.ts'
import { smooth } from '../../filters/gaussian.ts'
import { crop, paste, type Box } from '../../volume/box.ts'
import { withVoxels, type Mask, type Volume } from '../../volume/volume.ts'
import { BONES } from '../anatomy.ts'
import type { KneeModel } from '../model.ts'
import type { KneeParameters } from '../parameters.ts'
import type { PlacedKnee } from '../placed-knee.ts'
import { bandsAround, type Band } from './band.ts'
import { classifyCartilage } from './classify.ts'
import { layerOf } from './layer.ts'

export interface Cartilage {
  /** The bones with their cartilage, on the image's grid. */
  labels: Mask
  /** The part of that grid which the two maps of P(cartilage) cover. */
  box: Box
  prior: Volume<Float32Array>
  posterior: Volume<Float32Array>
  iterations: number
  converged: boolean
}

const DENOISE_MM = 0.25
/** The smooth layer's say in a voxel's label. The rest is the voxel's own posterior. */
const LAYER_SHARE = 0.4

/** Segments the secondary structures, given the primary ones as labels 1, 3 and 5 on the image's grid. */
export function segmentCartilage(
  compute: Compute,
  image: Volume,
  bones: Mask,
  model: KneeModel,
  placed: PlacedKnee,
  { primitives, smoothing }: KneeParameters,
): Cartilage {
  const { box, bands } = bandsAround(
    compute,
    bones,
    model,
    placed,
    primitives?.filter((name) => name !== 'none'),
  )
  const joint = crop(bones, box)
  const prior = sumOver(
    bands,
    bands.map((band) => band.prior),
    joint.voxels.length,
  )
  const { posterior, ...convergence } = compute.scratch(() =>
    classifyCartilage(compute, smooth(compute, crop(image, box), DENOISE_MM), prior, smoothing),
  )

  // Where two bones could own a voxel, they share its probability as their priors do.
  const shares = bands.map((band) =>
    band.prior.map((own, n) => (posterior[band.offsets[n]] * own) / prior[band.offsets[n]]),
  )
  const memberships = bands.map((band, b) =>
    layerOf(compute, band, shares[b]).map((layer, n) => LAYER_SHARE * layer + (1 - LAYER_SHARE) * shares[b][n]),
  )
  const total = sumOver(bands, memberships, prior.length)
  const best = new Float32Array(prior.length)
  for (const [b, { bone, offsets }] of bands.entries()) {
    for (let n = 0; n < offsets.length; n++) {
      const at = offsets[n]
      if (total[at] < 0.5 || memberships[b][n] <= best[at]) continue
      best[at] = memberships[b][n]
      joint.voxels[at] = BONES[bone].cartilage
    }
  }
  const labels = withVoxels(bones, bones.voxels.slice())
  paste(joint, labels, box.start)
  return { labels, box, prior: withVoxels(joint, prior), posterior: withVoxels(joint, total), ...convergence }
}

function sumOver(bands: readonly Band[], values: readonly Float32Array[], length: number): Float32Array {
  const sums = new Float32Array(length)
  for (const [b, { offsets }] of bands.entries()) {
    for (let n = 0; n < offsets.length; n++) sums[offsets[n]] = Math.min(1, sums[offsets[n]] + values[b][n])
  }
  return sums
}
