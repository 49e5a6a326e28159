import { clamp } from '../../core/numbers.ts'
import { invert, transformPoint, type Affine } from '../../core/volume/affine.ts'
import { add, cross, dot, norm, normalise, perAxis, scale, subtract, type Vec3 } from '../../core/volume/vector.ts'
import type { Grid } from '../../core/volume/volume.ts'
import { finestStep, groupByDepth, latticeStep } from '../dicom/spacing.ts'
import { checkVolume } from '../limits.ts'
import type { Runs } from './layers.ts'

/** A closed polygon in the patient, in mm. */
export type Contour = Vec3[]

/** Contours whose depths differ by less than this share a plane: their points are rounded. */
export const FLAT_MM = 0.1
const WIDEST_PIXELS = 1024

/** Twice the polygon's area, along its normal (Newell). */
function areaVector(contour: Contour): Vec3 {
  const spokes = contour.map((point) => subtract(point, contour[0]))
  return spokes.reduce((sum, spoke, at) => add(sum, cross(spoke, spokes[(at + 1) % spokes.length])))
}

/** The normal of the largest contour, on the positive side of the nearest axis of the patient. */
export function commonNormal(contours: Contour[]): Vec3 {
  const normal = normalise(contours.map(areaVector).reduce((a, b) => (norm(b) > norm(a) ? b : a)))
  return Math.max(...normal) >= -Math.min(...normal) ? normal : scale(normal, -1)
}

export function depthOf(contour: Contour, normal: Vec3): number {
  return contour.reduce((sum, point) => sum + dot(point, normal), 0) / contour.length
}

/** A grid around the contours with a slice in each of their planes, for when there is no image to draw on. */
export function gridAround(contours: Contour[], normal: Vec3, finestMm = 0.5): Grid {
  const toward: Vec3 = Math.abs(normal[0]) < 0.7 ? [1, 0, 0] : [0, 1, 0]
  const across = normalise(subtract(toward, scale(normal, dot(toward, normal))))
  const frame: Affine = { axes: [across, cross(normal, across), normal], origin: [0, 0, 0] }
  const [low, high] = [
    [Infinity, Infinity],
    [-Infinity, -Infinity],
  ]
  for (const point of contours.flat()) {
    for (const axis of [0, 1]) {
      low[axis] = Math.min(low[axis], dot(point, frame.axes[axis]))
      high[axis] = Math.max(high[axis], dot(point, frame.axes[axis]))
    }
  }
  const { depths } = groupByDepth(contours, (contour) => depthOf(contour, normal), FLAT_MM)
  const stepMm = depths.length > 1 ? (latticeStep(depths) ?? finestStep(depths)) : 1
  const pixelMm = Math.max(finestMm, (high[0] - low[0]) / WIDEST_PIXELS, (high[1] - low[1]) / WIDEST_PIXELS)
  const [columns, rows] = [0, 1].map((axis) => Math.ceil((high[axis] - low[axis]) / pixelMm) + 2)
  const grid: Grid = {
    dimensions: [columns, rows, Math.round((depths.at(-1)! - depths[0]) / stepMm) + 1],
    voxelToLps: {
      axes: [scale(frame.axes[0], pixelMm), scale(frame.axes[1], pixelMm), scale(normal, stepMm)],
      origin: transformPoint(frame, [low[0] - pixelMm / 2, low[1] - pixelMm / 2, depths[0]]),
    },
  }
  checkVolume(grid)
  return grid
}

/** The voxels of `grid`, numbered so that its slices are parallel to the contours, if any of its planes are. */
export function turnedTo({ dimensions, voxelToLps: { axes, origin } }: Grid, normal: Vec3): Grid | undefined {
  const order = [0, 1, 2]
    .map((first) => perAxis((axis) => (first + axis) % 3))
    .find(([a, b]) => norm(cross(normalise(cross(axes[a], axes[b])), normal)) < 0.005)
  if (!order) return undefined
  const [a, b, c] = order.map((axis) => axes[axis])
  return { dimensions: perAxis((axis) => dimensions[order[axis]]), voxelToLps: { axes: [a, b, c], origin } }
}

/** The pixels of a slice whose centres lie inside an odd number of the contours, which leaves holes open. */
export function fillContours(contours: Contour[], grid: Grid): Runs {
  const [columns, rows] = grid.dimensions
  const toIndex = invert(grid.voxelToLps)
  const crossings = new Map<number, number[]>()
  for (const contour of contours) {
    const points = contour.map((point) => transformPoint(toIndex, point))
    for (const [at, from] of points.entries()) {
      const to = points[(at + 1) % points.length]
      // From the upper end, so that two contours that share an edge cut it in the same places.
      const [[x0, y0], [x1, y1]] = from[1] < to[1] ? [from, to] : [to, from]
      for (let row = Math.max(0, Math.ceil(y0)); row < Math.min(y1, rows); row++) {
        if (!crossings.has(row)) crossings.set(row, [])
        const column = Math.ceil(x0 + ((row - y0) * (x1 - x0)) / (y1 - y0))
        crossings.get(row)!.push(row * columns + clamp(column, 0, columns))
      }
    }
  }
  return [...crossings.values()].flatMap((offsets) => offsets.sort((a, b) => a - b))
}
