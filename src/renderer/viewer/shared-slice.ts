import { readSlice, type Plane } from '../../core/volume/planes.ts'
import type { Volume, Voxels } from '../../core/volume/volume.ts'

const read = new Map<Volume, { plane: Plane; slice: number; values: Volume }>()

/** `readSlice`, done once for views that draw side by side. Labels change in place, so nothing outlasts the frame. */
export function sharedSlice<Values extends Voxels>(
  volume: Volume<Values>,
  plane: Plane,
  slice: number,
): Volume<Values> {
  if (read.size === 0) queueMicrotask(() => read.clear())
  const last = read.get(volume)
  if (last?.plane === plane && last.slice === slice) return last.values as Volume<Values>
  const values = readSlice(volume, plane, slice)
  read.set(volume, { plane, slice, values })
  return values
}
