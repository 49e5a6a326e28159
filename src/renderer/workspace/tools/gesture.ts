import type { Plane } from '../../../core/volume/planes.ts'
import type { Vec3 } from '../../../core/volume/vector.ts'
import type { Point, Projection } from '../../viewer/camera.ts'
import type { Drawing } from '../store.ts'

export interface Pointer {
  plane: Plane
  projection: Projection
  screen: Point
  /** Fractional within the slice, and whole across it. */
  index: Vec3
}

/** What follows a press, until the button is released. */
export interface Gesture {
  /** `passing` says that a later position is already waiting. */
  move?(pointer: Pointer, passing?: boolean): void
  end?(): void
}

export type Press = (pointer: Pointer) => Gesture | void

const REACH_PIXELS = 7

export function isNear({ projection, screen }: Pointer, index: Vec3): boolean {
  const [x, y] = projection.toScreen(index)
  return Math.hypot(x - screen[0], y - screen[1]) <= REACH_PIXELS
}

export function isOnSlice(drawing: Drawing, plane: Plane, index: Vec3): boolean {
  return drawing.plane === plane && drawing.points[0][plane.normal] === index[plane.normal]
}
