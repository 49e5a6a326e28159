import { indexOfLargest } from '../../core/numbers.ts'
import { compose, determinant, scaling, type Affine } from '../../core/volume/affine.ts'
import { dot, normalise, perAxis, scale, type Vec3 } from '../../core/volume/vector.ts'

/** In the header's description, this says that the transform is a placeholder. */
export const UNORIENTED_MARK = 'Orientation unknown.'
/** There too, this keeps a converted scan from being segmented across its gaps unasked. */
export const GAPS_MARK = 'Slices are missing.'

/** NIfTI's world is RAS and ours LPS. The same half turn leads from either to the other. */
export function swapRasAndLps(voxelToWorld: Affine): Affine {
  return compose(scaling([-1, -1, 1]), voxelToWorld)
}

/** Voxel to LPS for a header with no transform, as SPM and nibabel take it: axes to the left, front and head. */
export function assumedAffine(dimensions: Vec3, [x, y, z]: Vec3, originVoxel?: Vec3): Affine {
  const origin = originVoxel ?? perAxis((axis) => (dimensions[axis] - 1) / 2)
  return compose(scaling([x, -y, z]), scaling([1, 1, 1], scale(origin, -1)))
}

/** The qform's rotation (b, c, d) and handedness, or nothing for sheared axes, which it cannot express. */
export function quaternionOf(voxelToRas: Affine): { bcd: Vec3; handedness: number } | undefined {
  const handedness = Math.sign(determinant(voxelToRas))
  const [u, v, third] = voxelToRas.axes.map(normalise)
  const w = scale(third, handedness)
  if (Math.max(Math.abs(dot(u, v)), Math.abs(dot(u, w)), Math.abs(dot(v, w))) > 2e-3) return undefined
  // Row n is 4 q[n] q for q = (a, b, c, d). The one with the largest diagonal is the best conditioned.
  const rows = [
    [1 + u[0] + v[1] + w[2], v[2] - w[1], w[0] - u[2], u[1] - v[0]],
    [v[2] - w[1], 1 + u[0] - v[1] - w[2], v[0] + u[1], w[0] + u[2]],
    [w[0] - u[2], v[0] + u[1], 1 - u[0] + v[1] - w[2], w[1] + v[2]],
    [u[1] - v[0], w[0] + u[2], w[1] + v[2], 1 - u[0] - v[1] + w[2]],
  ]
  const diagonal = rows.map((row, index) => row[index])
  const [a, b, c, d] = rows[indexOfLargest(diagonal)]
  return { bcd: scale([b, c, d], (a < 0 ? -1 : 1) / Math.hypot(a, b, c, d)), handedness }
}
