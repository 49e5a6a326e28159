import { ramp } from '../numbers.ts'
import { compose } from '../volume/affine.ts'
import type { Box } from '../volume/box.ts'
import { channelsOf } from '../volume/colour.ts'
import type { Label, LabelMap } from '../volume/labels.ts'
import { resampleLinear, resampleNearest } from '../volume/resample.ts'
import { perAxis, type Axis, type Vec3 } from '../volume/vector.ts'
import { spacingMm, type Grid, type Volume } from '../volume/volume.ts'

export interface Picture {
  width: number
  height: number
  rgb: Uint8Array
}

/** As radiologists look at them. `across` and `down` are axes of the canonical grid; `edges` are left, right, top. */
export const PLANES = [
  { name: 'axial', normal: 2, across: 0, down: 1, edges: 'RLA' },
  { name: 'coronal', normal: 1, across: 0, down: 2, edges: 'RLS' },
  { name: 'sagittal', normal: 0, across: 1, down: 2, edges: 'APS' },
] as const

export type Plane = (typeof PLANES)[number]

const FILL_OPACITY = 0.22

/** A grid of square pixels, `longestSide` at most, in one slice of `canonical` and over the part in `box`. */
export function pictureGrid(
  canonical: Grid,
  { start, end }: Box,
  plane: Plane,
  slice: number,
  longestSide: number,
): Grid {
  const spacing = spacingMm(canonical)
  const lengthMm = (axis: Axis): number => (end[axis] - start[axis]) * spacing[axis]
  const pixelMm = Math.max(lengthMm(plane.across), lengthMm(plane.down)) / longestSide
  // The head is at the top, against the direction of the third axis.
  const step = (axis: Axis): Vec3 =>
    perAxis((other) => (other === axis ? ((axis === 2 ? -1 : 1) * pixelMm) / spacing[axis] : 0))
  const origin = perAxis((axis) =>
    axis === plane.normal ? slice : (axis === 2 ? end : start)[axis] - 0.5 + step(axis)[axis] / 2,
  )
  const [width, height] = [plane.across, plane.down].map((axis) => Math.max(1, Math.round(lengthMm(axis) / pixelMm)))
  return {
    dimensions: [width, height, 1],
    voxelToLps: compose(canonical.voxelToLps, {
      axes: [step(plane.across), step(plane.down), step(plane.normal)],
      origin,
    }),
  }
}

/** A label with an opacity of its own is filled evenly. Any other is tinted and outlined. */
interface DrawnMap extends LabelMap {
  labels: (Label & { opacity?: number })[]
}

/** The image between the values shown black and white, under its labels. */
export function drawSlice(image: Volume, [black, white]: readonly number[], map: DrawnMap, grid: Grid): Picture {
  const [width, height] = grid.dimensions
  const values = resampleLinear(image, grid, black).voxels
  const labels = resampleNearest(map, grid).voxels
  const styles = new Map(
    map.labels.map(({ value, colour, opacity }) => [value, { colour: channelsOf(colour), opacity }]),
  )
  const rgb = new Uint8ClampedArray(3 * values.length)
  for (let at = 0; at < values.length; at++) {
    const grey = 255 * ramp(values[at], black, white) || 0
    const label = labels[at]
    const style = styles.get(label)
    const inner =
      labels[at - 1] === label &&
      labels[at + 1] === label &&
      labels[at - width] === label &&
      labels[at + width] === label
    const opacity = style?.opacity ?? (inner ? FILL_OPACITY : 1)
    for (let channel = 0; channel < 3; channel++) {
      rgb[3 * at + channel] = style ? grey + opacity * (style.colour[channel] - grey) : grey
    }
  }
  return { width, height, rgb: new Uint8Array(rgb.buffer) }
}
