import { InputError } from '../errors.ts'
import { determinant, transformPoint, type Affine } from './affine.ts'
import { AXES, distance, norm, perAxis, type Vec3 } from './vector.ts'

/** Where voxels lie in the patient. A 2D image has one voxel along an axis. */
export interface Grid {
  readonly dimensions: Vec3
  /** From a voxel's index (i, j, k) to its centre in millimetres: x to the left, y to the back, z to the head. */
  readonly voxelToLps: Affine
  /** The file gave no orientation: the affine holds the spacing, but left and right are not known. */
  readonly orientationUnknown?: boolean
}

export type Voxels = Uint8Array | Int16Array | Uint16Array | Float32Array

export interface Volume<Values extends ArrayLike<number> = Voxels> extends Grid {
  /** Voxel (i, j, k) is at i + nx (j + ny k). */
  readonly voxels: Values
}

/** Not zero inside. */
export type Mask = Volume<Uint8Array>

/** A whole-body CT at sub-millimetre steps. As floats it stays below the 2 GiB that Electron allows an array. */
export const MAX_VOXELS = 512 * 512 * 2000

export function gridOf({ dimensions, voxelToLps, orientationUnknown }: Grid): Grid {
  return { dimensions, voxelToLps, ...(orientationUnknown && { orientationUnknown }) }
}

export function withVoxels<Values extends ArrayLike<number>>(grid: Grid, voxels: Values): Volume<Values> {
  return { ...gridOf(grid), voxels }
}

export function emptyLike<Values extends Voxels>(voxels: Values, length: number): Values {
  return new (voxels.constructor as new (length: number) => Values)(length)
}

export function voxelCount({ dimensions }: Pick<Grid, 'dimensions'>): number {
  return dimensions[0] * dimensions[1] * dimensions[2]
}

export function spacingMm({ voxelToLps }: Grid): Vec3 {
  return perAxis((axis) => norm(voxelToLps.axes[axis]))
}

/** A picture that came with no geometry is measured in pixels: millimetres would be made up. */
export function isUnscaled(grid: Grid): boolean {
  return Boolean(grid.orientationUnknown) && grid.dimensions.includes(1) && spacingMm(grid).every((step) => step === 1)
}

export function voxelVolumeMl({ voxelToLps }: Grid): number {
  return Math.abs(determinant(voxelToLps)) / 1000
}

/** The steps in `voxels` between neighbours along each axis. */
export function strides({ dimensions: [nx, ny] }: Pick<Grid, 'dimensions'>): Vec3 {
  return [1, nx, nx * ny]
}

export function indexOfOffset({ dimensions: [nx, ny] }: Pick<Grid, 'dimensions'>, offset: number): Vec3 {
  return [offset % nx, Math.floor(offset / nx) % ny, Math.floor(offset / (nx * ny))]
}

/** The offset of the voxel that holds a fractional index, unless that lies outside the grid. */
export function offsetAt({ dimensions }: Grid, index: Vec3): number | undefined {
  const [i, j, k] = index.map(Math.round)
  const inside = [i, j, k].every((value, axis) => value >= 0 && value < dimensions[axis])
  return inside ? i + dimensions[0] * (j + dimensions[1] * k) : undefined
}

/** The centres of the eight corner voxels. */
export function cornersLps({ dimensions, voxelToLps }: Grid): Vec3[] {
  return Array.from({ length: 8 }, (_, bits) =>
    transformPoint(
      voxelToLps,
      perAxis((axis) => ((bits >> axis) & 1) * (dimensions[axis] - 1)),
    ),
  )
}

/** Whether equal indices mean the same place, to a hundredth of a voxel: file formats round their geometry. */
export function sameGrid(a: Grid, b: Grid): boolean {
  if (AXES.some((axis) => a.dimensions[axis] !== b.dimensions[axis])) return false
  const toleranceMm = Math.min(...spacingMm(a)) / 100
  const others = cornersLps(b)
  return cornersLps(a).every((corner, index) => distance(corner, others[index]) <= toleranceMm)
}

/** Refuses a grid that a header claims, before any memory is set aside for it. */
export function checkGrid(grid: Grid): void {
  const size = grid.dimensions.join(' x ')
  if (!grid.dimensions.every((length) => Number.isInteger(length) && length > 0)) {
    throw new InputError(`the header gives an impossible size, ${size} voxels`)
  }
  if (voxelCount(grid) > MAX_VOXELS) {
    throw new InputError(`${size} voxels are more than the limit of ${MAX_VOXELS.toLocaleString('en')} in a volume`)
  }
  if (!cornersLps(grid).flat().every(Number.isFinite) || !(voxelVolumeMl(grid) > 0)) {
    throw new InputError('the header gives an impossible voxel spacing, orientation or position')
  }
}
