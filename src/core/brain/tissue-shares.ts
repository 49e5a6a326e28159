import type { Compute } from '../compute/compute.ts'
import type { EmFit } from '../em/fit.ts'
import { voxelCount, withVoxels, type Volume } from '../volume/volume.ts'
import { BOX_REACH, type Surface } from './surface.ts'
import { CSF, WHITE } from './tissues.ts'

/** What a first, intensity-only fit finds in each voxel of the coarse grid of a brain's surface. */
export interface TissueShares {
  /** The shares of each voxel that are in the mask, CSF and white matter. */
  inside: Volume<Float32Array>
  csf: Volume<Float32Array>
  white: Volume<Float32Array>
  /** 0 for CSF and outside, 1 for grey matter, 2 for white matter. */
  tissue: Volume<Float32Array>
}

export function measureShares(compute: Compute, fit: EmFit, { inside }: Surface): TissueShares {
  const [csf, white] = [CSF, WHITE].map((k) => fit.posterior(k, inside, BOX_REACH))
  const tissue = withVoxels(inside, compute.reserve(Float32Array, voxelCount(inside)))
  addUp(tissue.voxels, inside.voxels, csf.voxels, white.voxels)
  return { inside, csf, white, tissue }
}

function addUp(tissue: Float32Array, inside: Float32Array, csf: Float32Array, white: Float32Array): void {
  for (let at = 0; at < tissue.length; at++) tissue[at] = inside[at] - csf[at] + white[at]
}
