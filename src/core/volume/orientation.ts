import { compose, scaling, type Affine } from './affine.ts'
import { AXES, normalise, perAxis, type Axis, type Vec3 } from './vector.ts'
import type { Grid } from './volume.ts'

const PERMUTATIONS: (readonly [Axis, Axis, Axis])[] = [
  [0, 1, 2],
  [0, 2, 1],
  [1, 0, 2],
  [1, 2, 0],
  [2, 0, 1],
  [2, 1, 0],
]
/** Per axis of the patient, the way against it and the way along it. */
export const DIRECTION_LETTERS = ['RL', 'AP', 'IS']

/** For x, y and z, the voxel axis that runs most nearly along it. Each is used once, even at 45 degrees. */
export function nearestVoxelAxes({ voxelToLps }: Grid): readonly [Axis, Axis, Axis] {
  const directions = voxelToLps.axes.map(normalise)
  const fit = (order: readonly Axis[]): number =>
    order.reduce<number>((sum, axis, world) => sum + Math.abs(directions[axis][world]), 0)
  return PERMUTATIONS.reduce((best, order) => (fit(order) > fit(best) ? order : best))
}

/** Where each voxel axis points, such as "LPS" or "RAS". */
export function orientationCode(grid: Grid): string {
  const nearest = nearestVoxelAxes(grid)
  return AXES.map((axis) => {
    const world = nearest.indexOf(axis)
    return DIRECTION_LETTERS[world][Number(grid.voxelToLps.axes[axis][world] > 0)]
  }).join('')
}

/** The same voxel centres, numbered so that the axes run as nearly as they can towards left, back and head. */
export function canonicalGrid(grid: Grid): Grid {
  const nearest = nearestVoxelAxes(grid)
  const signs = perAxis((world) => (grid.voxelToLps.axes[nearest[world]][world] < 0 ? -1 : 1))
  const dimensions = perAxis((world) => grid.dimensions[nearest[world]])
  const [a, b, c] = nearest.map((axis): Vec3 => grid.voxelToLps.axes[axis])
  const permuted: Affine = { axes: [a, b, c], origin: grid.voxelToLps.origin }
  const flip = scaling(
    signs,
    perAxis((world) => (signs[world] < 0 ? dimensions[world] - 1 : 0)),
  )
  return { dimensions, voxelToLps: compose(permuted, flip) }
}
