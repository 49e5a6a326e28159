import { clamp } from '../../core/numbers.ts'
import { invert, transformPoint } from '../../core/volume/affine.ts'
import { sliceToVoxel, type Plane } from '../../core/volume/planes.ts'
import type { Vec3 } from '../../core/volume/vector.ts'
import { spacingMm, type Grid } from '../../core/volume/volume.ts'

export type Point = readonly [number, number]

/** Independent of a view's size, so that views of any size can share one. */
export interface Camera {
  /** 1 fits the slice into the view. */
  zoom: number
  /** From the middle of the slice to what is in the middle of the view: to the right, and down. */
  panMm: Point
}

export const FITTED: Camera = { zoom: 1, panMm: [0, 0] }

const ZOOM_RANGE = [0.25, 64]
const FITTED_SHARE = 0.96

/** Where one slice lies in one view. Screen points are CSS pixels from the view's top left corner. */
export interface Projection {
  plane: Plane
  slice: number
  size: Point
  pixelsPerMm: number
  /** The screen size of a voxel. */
  voxelPixels: Point
  toScreen(index: Vec3): Point
  toIndex(screen: Point): Vec3
  /** Measured in voxels from the slice's top left corner. */
  centre: Point
}

export function project(grid: Grid, plane: Plane, slice: number, { zoom, panMm }: Camera, size: Point): Projection {
  const pair = (value: (side: 0 | 1) => number): Point => [value(0), value(1)]
  const axes = [plane.across, plane.down]
  const stepMm = pair((side) => spacingMm(grid)[axes[side]])
  const length = pair((side) => grid.dimensions[axes[side]])
  const pixelsPerMm = zoom * FITTED_SHARE * Math.min(...pair((side) => size[side] / (length[side] * stepMm[side])))
  const voxelPixels = pair((side) => stepMm[side] * pixelsPerMm)
  const centre = pair((side) => length[side] / 2 + panMm[side] / stepMm[side])
  const toVoxel = sliceToVoxel(plane, slice)
  return {
    plane,
    slice,
    size,
    pixelsPerMm,
    voxelPixels,
    centre,
    toScreen(index) {
      const inSlice = transformPoint(invert(toVoxel), index)
      return pair((side) => size[side] / 2 + (inSlice[side] + 0.5 - centre[side]) * voxelPixels[side])
    },
    toIndex(screen) {
      const inSlice = pair((side) => (screen[side] - size[side] / 2) / voxelPixels[side] + centre[side] - 0.5)
      return transformPoint(toVoxel, [...inSlice, 0])
    },
  }
}

/** Moves the picture by a distance on screen. */
export function panned({ zoom, panMm }: Camera, { pixelsPerMm }: Projection, [dx, dy]: Point): Camera {
  return { zoom, panMm: [panMm[0] - dx / pixelsPerMm, panMm[1] - dy / pixelsPerMm] }
}

/** Magnifies the picture, and keeps what is at `fixed` in its place. */
export function zoomed(camera: Camera, projection: Projection, factor: number, fixed: Point): Camera {
  const zoom = clamp(camera.zoom * factor, ZOOM_RANGE[0], ZOOM_RANGE[1])
  const [dx, dy] = fixed.map((at, side) => (projection.size[side] / 2 - at) * (1 - camera.zoom / zoom))
  return { ...panned(camera, projection, [dx, dy]), zoom }
}

/** The longest of 1, 2, 5, 10, 20 ... that does not exceed `length`. */
export function roundLength(length: number): number {
  const decade = 10 ** Math.floor(Math.log10(length))
  return decade * ([5, 2].find((factor) => factor * decade <= length) ?? 1)
}
