import type { Box } from '../volume/box.ts'
import type { LabelVoxels } from '../volume/labels.ts'
import type { Mask, Volume } from '../volume/volume.ts'
import type { Shape } from './shapes.ts'
import type { Stroke } from './stroke.ts'

/** What a tool may write, and over what. */
export interface Pen {
  label: number
  /** Labels that keep their voxels. */
  protectedLabels: ReadonlySet<number>
  /** Whether other labels give way to this one, and to the eraser. */
  overOthers: boolean
}

function mayReplace({ label, protectedLabels, overOthers }: Pen, value: number): boolean {
  return value === 0 || ((overOthers || value === label) && !protectedLabels.has(value))
}

export function paint(stroke: Stroke, voxels: LabelVoxels, shape: Shape, pen: Pen, erase = false): void {
  const value = erase ? 0 : pen.label
  shape((offset) => voxels[offset] !== value && mayReplace(pen, voxels[offset]) && stroke.set(offset, value))
}

/** Inside `box`, gives the pen's label the shape of `mask`, which has the size of the box. */
export function reshape(stroke: Stroke, map: Volume<LabelVoxels>, { start, end }: Box, mask: Mask, pen: Pen): void {
  const { voxels } = map
  const [nx, ny] = map.dimensions
  for (let k = start[2], inBox = 0; k < end[2]; k++) {
    for (let j = start[1]; j < end[1]; j++) {
      for (let offset = start[0] + nx * (j + ny * k), i = start[0]; i < end[0]; i++, offset++, inBox++) {
        const wanted = mask.voxels[inBox] !== 0
        if (wanted === (voxels[offset] === pen.label) || !mayReplace(pen, voxels[offset])) continue
        stroke.set(offset, wanted ? pen.label : 0)
      }
    }
  }
}
