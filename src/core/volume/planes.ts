import { compose, IDENTITY, type Affine } from './affine.ts'
import { DIRECTION_LETTERS, nearestVoxelAxes } from './orientation.ts'
import { AXES, dot, normalise, perAxis, scale, type Axis, type Vec3 } from './vector.ts'
import { emptyLike, spacingMm, strides, withVoxels, type Grid, type Volume, type Voxels } from './volume.ts'

const PLANE_NAMES = ['axial', 'sagittal', 'coronal'] as const
export type PlaneName = (typeof PLANE_NAMES)[number]

/** A way of cutting a grid along its own voxel axes, so that an oblique scan is never resliced. */
export interface Plane {
  name: PlaneName
  /** The voxel axes that run across the screen, down it, and through it. */
  across: Axis
  down: Axis
  normal: Axis
  /** From (column, row, slice) to a voxel's index. Slices keep their stored numbering. */
  toVoxel: Affine
}

/** The LPS axes across, down and through the screen, as radiologists hang them, and whether down is positive. */
const HANGING = {
  axial: { world: [0, 1, 2], downwards: 1 },
  sagittal: { world: [1, 2, 0], downwards: -1 },
  coronal: { world: [0, 2, 1], downwards: -1 },
} as const

export function planeOf(grid: Grid, name: PlaneName): Plane {
  const { world, downwards } = HANGING[name]
  const nearest = nearestVoxelAxes(grid)
  const [across, down, normal] = world.map((axis) => nearest[axis])
  const flipAcross = grid.voxelToLps.axes[across][world[0]] < 0
  const flipDown = grid.voxelToLps.axes[down][world[1]] * downwards < 0
  const step = (axis: Axis, flipped: boolean): Vec3 => scale(IDENTITY.axes[axis], flipped ? -1 : 1)
  const origin = perAxis((axis) =>
    (axis === across && flipAcross) || (axis === down && flipDown) ? grid.dimensions[axis] - 1 : 0,
  )
  const axes = [step(across, flipAcross), step(down, flipDown), step(normal, false)] as const
  return { name, across, down, normal, toVoxel: { axes, origin } }
}

/** The planes worth showing, with that of the acquisition first. A 2D image has only one. */
export function planesOf(grid: Grid): Plane[] {
  const flat = AXES.findLast((axis) => grid.dimensions[axis] === 1)
  const spacing = spacingMm(grid)
  // Converters reorder axes, so clearly thicker slices say more than the order of storage.
  const acquired = flat ?? AXES.find((axis) => spacing[axis] > 1.2 * spacing.toSorted((a, b) => a - b)[1]) ?? 2
  return PLANE_NAMES.map((name) => planeOf(grid, name))
    .sort((a, b) => Number(b.normal === acquired) - Number(a.normal === acquired))
    .slice(0, flat === undefined ? 3 : 1)
}

/** From (column, row, 0) of one slice to a voxel's index. */
export function sliceToVoxel({ toVoxel }: Plane, slice: number): Affine {
  return compose(toVoxel, { ...IDENTITY, origin: [0, 0, slice] })
}

/** One slice as it hangs on screen. */
export function sliceGrid(grid: Grid, plane: Plane, slice: number): Grid {
  return {
    dimensions: [grid.dimensions[plane.across], grid.dimensions[plane.down], 1],
    voxelToLps: compose(grid.voxelToLps, sliceToVoxel(plane, slice)),
  }
}

/** The offset of a slice's first voxel, and the steps to the next column and the next row. */
export function sliceSteps(grid: Grid, plane: Plane, slice: number): number[] {
  const { origin, axes } = sliceToVoxel(plane, slice)
  return [origin, axes[0], axes[1]].map((index) => dot(strides(grid), index))
}

/** The voxels of `sliceGrid`. Being done for every frame, it steps through them rather than resampling. */
export function readSlice<Values extends Voxels>(volume: Volume<Values>, plane: Plane, slice: number): Volume<Values> {
  const grid = sliceGrid(volume, plane, slice)
  const [width, height] = grid.dimensions
  const [first, across, down] = sliceSteps(volume, plane, slice)
  const { voxels } = volume
  const result = emptyLike(voxels, width * height)
  for (let row = 0, to = 0; row < height; row++) {
    for (let column = 0, from = first + row * down; column < width; column++, from += across)
      result[to++] = voxels[from]
  }
  return withVoxels(grid, result)
}

/** A direction that leans less than 15 degrees towards an axis is not named after it. */
const NAMED_COMPONENT = Math.sin(Math.PI / 12)

/** Where a direction points in the patient, strongest part first: "L", or "LP" if it is oblique. */
export function directionLetters(directionLps: Vec3): string {
  const unit = normalise(directionLps)
  return AXES.filter((axis) => Math.abs(unit[axis]) > NAMED_COMPONENT)
    .sort((a, b) => Math.abs(unit[b]) - Math.abs(unit[a]))
    .map((axis) => DIRECTION_LETTERS[axis][Number(unit[axis] > 0)])
    .join('')
}
