import { InputError } from '../../core/errors.ts'
import { compose, invert, scaling, transformPoint, type Affine } from '../../core/volume/affine.ts'
import { dot, type Vec3 } from '../../core/volume/vector.ts'
import type { Grid } from '../../core/volume/volume.ts'
import { checkVolume } from '../limits.ts'
import { turnedTo } from '../segments/contours.ts'
import type { FrameGeometry } from './frames.ts'
import { alike, directionsOf, gridOfPlanes } from './plane.ts'
import { finestStep, groupByDepth, isEven, latticeStep } from './spacing.ts'

/** The planes that a segmentation has frames in. Empty ones are usually left out, so they need not be neighbours. */
export interface SegPlanes {
  /** From a column, a row and a depth in mm. */
  toLps: Affine
  width: number
  height: number
  depths: number[]
  /** For each frame: its plane, and the offset of its first pixel there. */
  frames: { plane: number; start: number }[]
  first: FrameGeometry
}

export function planesOfFrames(frames: FrameGeometry[], columns: number, rows: number): SegPlanes {
  const [first] = frames
  if (frames.some(({ plane, located }) => located !== first.located || !alike(plane, first.plane))) {
    throw new InputError('its frames differ in orientation or pixel size, and so do not form one volume')
  }
  const normal = directionsOf(first.plane)[2]
  const { places, depths } = groupByDepth([...frames.keys()], (frame) => dot(frames[frame].plane.positionLps, normal))
  const base = gridOfPlanes(frames[places[0][0]].plane, [columns, rows, 1], normal).voxelToLps
  const toBase = invert(base)
  const offsets = frames.map(({ plane }) => transformPoint(toBase, plane.positionLps))
  // Frames may be cropped, and so shifted by whole pixels. Any other shift is the shear of a tilted gantry.
  const cropped = offsets.every(([column, row]) => Math.hypot(column - Math.round(column), row - Math.round(row)) < 0.1)
  const last = offsets[places.at(-1)![0]]
  const shear: Vec3 = cropped || places.length === 1 ? [0, 0, 1] : [last[0] / last[2], last[1] / last[2], 1]
  const shifts = [0, 1].map((axis) => offsets.map((offset) => Math.round(offset[axis] - shear[axis] * offset[2])))
  const [left, top] = shifts.map((values) => values.reduce((a, b) => Math.min(a, b)))
  const [right, bottom] = shifts.map((values) => values.reduce((a, b) => Math.max(a, b)))
  const [width, height] = [columns + right - left, rows + bottom - top]
  const toLps = compose(base, { axes: [[1, 0, 0], [0, 1, 0], shear], origin: [left, top, 0] })
  checkVolume({ dimensions: [width, height, places.length], voxelToLps: toLps })
  const placed: SegPlanes['frames'] = []
  for (const [plane, members] of places.entries()) {
    for (const frame of members)
      placed[frame] = { plane, start: shifts[0][frame] - left + width * (shifts[1][frame] - top) }
  }
  return { toLps, width, height, depths: depths.map((depth) => depth - depths[0]), frames: placed, first }
}

/** With the step between slices that the file states, or that the image has, or else that the frames suggest. */
export function gridOfSeg(
  { toLps, width, height, depths, first }: SegPlanes,
  image?: Grid,
): { grid: Grid; stepMm: number; uneven: boolean } {
  const normal = directionsOf(first.plane)[2]
  const turned = image && turnedTo(image, normal)
  const fitting = (steps: (number | undefined)[]): number[] =>
    steps.flatMap((step) => (step && (depths.length === 1 ? step : latticeStep(depths, step))) || [])
  const finest = depths.length > 1 ? finestStep(depths) : 1
  const known = fitting([first.statedStepMm, turned && Math.abs(dot(turned.voxelToLps.axes[2], normal))])
  const [guessed] = fitting([depths.length > 2 && isEven(depths) ? finest : undefined, first.thicknessMm, finest])
  const stepMm = known.length > 0 ? Math.max(...known) : (guessed ?? finest)
  const grid: Grid = {
    dimensions: [width, height, Math.round(depths.at(-1)! / stepMm) + 1],
    voxelToLps: compose(toLps, scaling([1, 1, stepMm])),
  }
  checkVolume(grid)
  return { grid, stepMm, uneven: known.length === 0 && !guessed }
}
