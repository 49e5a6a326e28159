import type { Compute } from '../../compute/compute.ts'
import { smooth } from '../../filters/gaussian.ts'
import { reindex } from '../../filters/reindex.ts'
import { addBand, claimVoxels, shareOut } from '../../kernels/cartilage.wasm.ts'
import { overVoxels } from '../../shape/voxel-list.ts'
import type { Box } from '../../volume/box.ts'
import { withVoxels, type Mask, type Volume } from '../../volume/volume.ts'
import { BONES } from '../anatomy.ts'
import type { KneeModel } from '../model.ts'
import type { KneeParameters } from '../parameters.ts'
import type { PlacedKnee } from '../placed-knee.ts'
import { bandsAround, type Band } from './band.ts'
import { classifyCartilage } from './classify.ts'
import { drawTowardsLayers } from './layer.ts'

/** Its volumes are in the solver's memory. */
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

/** Segments the secondary structures, given the primary ones as labels 1, 3 and 5 on the image's grid. */
export function segmentCartilage(
  compute: Compute,
  image: Volume,
  bones: Mask,
  model: KneeModel,
  placed: PlacedKnee,
  { primitives, smoothing }: KneeParameters,
): Cartilage {
  const { box, joint, bands } = bandsAround(
    compute,
    bones,
    model,
    placed,
    primitives?.filter((name) => name !== 'none'),
  )
  const { length } = joint.voxels
  const prior = sumOver(
    compute,
    bands,
    bands.map((band) => band.prior),
    length,
  )
  const shares = bands.map(({ offsets }) => compute.reserve(Float32Array, offsets.length))
  const convergence = compute.scratch(() => {
    const denoised = smooth(compute, reindex(compute, image, joint), DENOISE_MM)
    const { posterior, ...rest } = classifyCartilage(compute, denoised, prior, smoothing)
    for (const [b, { offsets, prior: own }] of bands.entries())
      overVoxels(compute, shareOut, offsets.length, { offsets, own, prior, posterior, shares: shares[b] })
    return rest
  })
  drawTowardsLayers(compute, bands, shares)

  const total = sumOver(compute, bands, shares, length)
  compute.scratch(() => {
    const claims = { total, best: compute.allocate(Float32Array, length), labels: joint.voxels }
    for (const [b, { bone, offsets }] of bands.entries())
      overVoxels(compute, claimVoxels, offsets.length, {
        offsets,
        shares: shares[b],
        label: BONES[bone].cartilage,
        ...claims,
      })
  })
  const labels = reindex(compute, joint, bones, compute.copy(Uint8Array, bones.voxels))
  return { labels, box, prior: withVoxels(joint, prior), posterior: withVoxels(joint, total), ...convergence }
}

function sumOver(
  compute: Compute,
  bands: readonly Band[],
  values: readonly Float32Array[],
  length: number,
): Float32Array {
  const sums = compute.allocate(Float32Array, length)
  for (const [b, { offsets }] of bands.entries())
    overVoxels(compute, addBand, offsets.length, { offsets, values: values[b], sums })
  return sums
}
