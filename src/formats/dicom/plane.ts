import { transformPoint } from '../../core/volume/affine.ts'
import { cross, normalise, perAxis, scale, type Vec3 } from '../../core/volume/vector.ts'
import { spacingMm, type Grid } from '../../core/volume/volume.ts'

/** Where an image lies, as DICOM says it. The first voxel axis runs along a row, the second down a column. */
export interface Plane {
  /** ImagePositionPatient: the centre of the first pixel. */
  positionLps: Vec3
  /** ImageOrientationPatient: the unit vector along a row, then the one down a column. */
  orientation: readonly number[]
  /** PixelSpacing in mm: between rows, then between columns. That is the second voxel axis, then the first. */
  pixelSpacing: readonly [number, number]
}

export function planeOf(grid: Grid, k: number): Plane {
  const [alongRow, downColumn] = grid.voxelToLps.axes
  const [betweenColumns, betweenRows] = spacingMm(grid)
  return {
    positionLps: transformPoint(grid.voxelToLps, [0, 0, k]),
    orientation: [...normalise(alongRow), ...normalise(downColumn)],
    pixelSpacing: [betweenRows, betweenColumns],
  }
}

/** The grid whose first slice is `first`, and whose slices are `stepLps` apart. */
export function gridOfPlanes(first: Plane, dimensions: Vec3, stepLps: Vec3): Grid {
  const [alongRow, downColumn] = directionsOf(first)
  const [betweenRows, betweenColumns] = first.pixelSpacing
  const axes = [scale(alongRow, betweenColumns), scale(downColumn, betweenRows), stepLps] as const
  return { dimensions, voxelToLps: { axes, origin: first.positionLps } }
}

/** Unit vectors along a row, down a column, and across the plane. */
export function directionsOf({ orientation }: Pick<Plane, 'orientation'>): [Vec3, Vec3, Vec3] {
  const [alongRow, downColumn] = [0, 3].map((start) => normalise(perAxis((axis) => orientation[start + axis])))
  return [alongRow, downColumn, normalise(cross(alongRow, downColumn))]
}

/** Whether two planes face the same way and have the same pixels, but for rounding. */
export function alike(a: Plane, b: Plane): boolean {
  return (
    a.orientation.every((value, index) => Math.abs(value - b.orientation[index]) < 1.1e-3) &&
    a.pixelSpacing.every((value, index) => Math.abs(value / b.pixelSpacing[index] - 1) < 1e-3)
  )
}
