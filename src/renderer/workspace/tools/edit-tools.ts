import { paint } from '../../../core/editing/paint.ts'
import { brushShape, patchShape, polygonShape, withinRange, type Shape } from '../../../core/editing/shapes.ts'
import { transformPoint, transformVector } from '../../../core/volume/affine.ts'
import { norm, subtract } from '../../../core/volume/vector.ts'
import { beginEdit, type Editing } from '../editing/edit.ts'
import { applyOperation } from '../editing/operations.ts'
import { preferences, update, workspace } from '../store.ts'
import { isNear, isOnSlice, type Pointer, type Press } from './gesture.ts'
import { labelAt } from './view-tools.ts'

export function brush(kind: 'brush' | 'eraser' | 'threshold'): Press {
  return (pointer) => {
    const editing = beginEdit('stroke')
    if (!editing) return undefined
    let last = pointer.index
    const move = ({ plane: { normal }, index }: Pointer, passing?: boolean): void => {
      const { image, range } = workspace()
      const { brushMm, ball } = preferences()
      // A large ball costs much at every step, and would fall ever further behind the hand.
      if (passing && norm(transformVector(image.voxelToLps, subtract(index, last))) < brushMm / 4) return
      // Scrolling in mid-stroke lifts the brush.
      const from = last[normal] === index[normal] ? last : index
      const track = brushShape(image, from, index, brushMm / 2, ball ? undefined : normal)
      const shape = kind === 'threshold' ? withinRange(track, image, range) : track
      paint(editing.stroke, editing.document.map.voxels, shape, editing.pen, kind === 'eraser')
      editing.redraw()
      last = index
    }
    move(pointer)
    return { move, end: editing.finish }
  }
}

function stamp(shapeOf: (editing: Editing) => Shape): void {
  const editing = beginEdit('stroke')
  if (!editing) return
  paint(editing.stroke, editing.document.map.voxels, shapeOf(editing), editing.pen, workspace().erasing)
  editing.finish()
}

export const fill: Press = ({ plane, index }) => stamp(({ document }) => patchShape(document.map, plane, index))

/** Clicks add corners and drags add curves. A click on either end closes it, as does the end of a single drag. */
export const polygon: Press = (pointer) => {
  const { plane, index } = pointer
  const open = workspace().polygon
  let points = open && isOnSlice(open, plane, index) ? open.points : []
  if (points.length > 2 && [points[0], points.at(-1)!].some((end) => isNear(pointer, end))) return closePolygon()
  const freehand = points.length === 0
  const extend = (to: Pointer): void => {
    if (to.index[plane.normal] !== index[plane.normal]) return
    points = [...points, to.index]
    update({ polygon: { plane, points } })
  }
  extend(pointer)
  let dragged = false
  return {
    move(moved) {
      dragged ||= !isNear(moved, index)
      if (dragged) extend(moved)
    },
    end: () => freehand && points.length > 2 && closePolygon(),
  }
}

export function closePolygon(): void {
  const { polygon: drawn, image } = workspace()
  if (drawn && drawn.points.length > 2) stamp(() => polygonShape(image, drawn.plane, drawn.points))
  update({ polygon: undefined })
}

export const islands: Press = ({ index }) => {
  const state = workspace()
  const label = labelAt(state, index)
  const pointLps = transformPoint(state.image.voxelToLps, index)
  if (label) void applyOperation({ kind: state.keepIsland ? 'keep-island' : 'remove-island', pointLps }, label)
}
