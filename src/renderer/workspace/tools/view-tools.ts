import type { Label } from '../../../core/volume/labels.ts'
import type { Vec3 } from '../../../core/volume/vector.ts'
import { offsetAt } from '../../../core/volume/volume.ts'
import { FITTED, panned, zoomed, type Point } from '../../viewer/camera.ts'
import { moveCursor, setCamera } from '../navigation.ts'
import { activeDocument, activeSegmentation, update, workspace, type WorkspaceState } from '../store.ts'
import { isNear, isOnSlice, type Gesture, type Pointer, type Press } from './gesture.ts'

/** A drag of this many pixels doubles or halves a width or a zoom, or moves the level by one width. */
const DOUBLING_PIXELS = 200
/** The narrowest window, as a share of the default one. */
const NARROWEST = 1e-3

function dragFrom({ screen: [x, y] }: Pointer, moved: (by: Point) => void): Gesture {
  return { move: ({ screen }) => moved([screen[0] - x, screen[1] - y]) }
}

export const crosshairs: Press = ({ index }) => {
  moveCursor(index)
  return { move: (pointer) => moveCursor(pointer.index) }
}

export const adjustWindow: Press = (pointer) => {
  const { window, series } = workspace()
  const width = window.upper - window.lower
  const narrowest = NARROWEST * (series.defaultWindow.upper - series.defaultWindow.lower)
  return dragFrom(pointer, ([right, down]) => {
    const half = Math.max(narrowest, width * 2 ** (right / DOUBLING_PIXELS)) / 2
    const level = window.lower + width * (0.5 + down / (2 * DOUBLING_PIXELS))
    update({ window: { lower: level - half, upper: level + half } })
  })
}

export const pan: Press = (pointer) => {
  const camera = workspace().cameras[pointer.plane.name] ?? FITTED
  return dragFrom(pointer, (by) => setCamera(pointer.plane, panned(camera, pointer.projection, by)))
}

export const zoom: Press = (pointer) => {
  const { plane, projection, screen } = pointer
  const camera = workspace().cameras[plane.name] ?? FITTED
  return dragFrom(pointer, ([, down]) =>
    setCamera(plane, zoomed(camera, projection, 2 ** ((-2 * down) / DOUBLING_PIXELS), screen)),
  )
}

/** Draws a ruler, or moves the end of one. A ruler with no length is dropped. */
export const ruler: Press = (pointer) => {
  const { plane, index } = pointer
  const { rulers } = workspace()
  const held = rulers.find((old) => isOnSlice(old, plane, index) && old.points.some((end) => isNear(pointer, end)))
  const fixed = held?.points.find((end) => !isNear(pointer, end)) ?? index
  const others = rulers.filter((old) => old !== held)
  return {
    move(moved) {
      const drawn = { plane, points: [fixed, moved.index] }
      const kept = isOnSlice(drawn, plane, moved.index) && !isNear(moved, fixed)
      update({ rulers: kept ? [...others, drawn] : others })
    },
  }
}

export function labelAt(state: WorkspaceState, index: Vec3): Label | undefined {
  const value = activeDocument(state)?.map.voxels[offsetAt(state.image, index) ?? -1]
  return activeSegmentation(state)?.labels.find((label) => label.value === value)
}

export const pick: Press = ({ index }) => {
  const label = labelAt(workspace(), index)
  if (label) update({ label: label.value })
}
