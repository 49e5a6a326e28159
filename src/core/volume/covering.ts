import { transformPoint } from './affine.ts'
import { enclose, gridOfBox, type Box } from './box.ts'
import { indexMap } from './resample.ts'
import { dot, perAxis, scale, subtract, type Vec3 } from './vector.ts'
import type { Grid } from './volume.ts'

/** The voxels of `to`, continued past its edges, whose centres can fall in a box of `from`. */
export function boxOnGrid({ start, end }: Box, from: Grid, to: Grid): Box {
  const map = indexMap(from, to)
  return enclose(
    Array.from({ length: 8 }, (_, bits) => {
      const corner = transformPoint(
        map,
        perAxis((axis) => ((bits >> axis) & 1 ? end : start)[axis] - 0.5),
      )
      return { start: perAxis((axis) => Math.ceil(corner[axis])), end: perAxis((axis) => Math.floor(corner[axis]) + 1) }
    }),
  )
}

/**
 * A grid with perpendicular axes that covers `grid`, with the same slices and the same volume per voxel. It differs
 * only for a sheared grid, such as that of a tilted gantry, on which distances cannot be taken axis by axis.
 */
export function perpendicularGrid(grid: Grid): Grid {
  const across = (axis: Vec3, other: Vec3): Vec3 => subtract(axis, scale(other, dot(axis, other) / dot(other, other)))
  const [a, b, c] = grid.voxelToLps.axes
  const axes = [a, across(b, a), across(across(c, a), across(b, a))] as const
  const upright = { ...grid, voxelToLps: { axes, origin: grid.voxelToLps.origin } }
  return gridOfBox(upright, boxOnGrid({ start: [0, 0, 0], end: grid.dimensions }, grid, upright))
}
