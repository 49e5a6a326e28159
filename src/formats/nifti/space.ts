import { compose, scaling, type Affine } from '../../core/volume/affine.ts'

/** NIfTI's world is RAS and ours LPS. The same half turn leads from either to the other. */
export function swapRasAndLps(voxelToWorld: Affine): Affine {
  return compose(scaling([-1, -1, 1]), voxelToWorld)
}
