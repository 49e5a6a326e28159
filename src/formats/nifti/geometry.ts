import { NIFTI1, NIFTI2 } from 'nifti-reader-js'
import { compose, determinant, scaling, type Affine } from '../../core/volume/affine.ts'
import { distance, norm, perAxis, type Vec3 } from '../../core/volume/vector.ts'
import { cornersLps, spacingMm, type Grid } from '../../core/volume/volume.ts'
import { completeAxes } from '../axes.ts'
import { UNORIENTED, UNSCALED } from '../raw-volumes.ts'
import { assumedAffine, swapRasAndLps, UNORIENTED_MARK } from './space.ts'

const SROW_AT = 280
const SPM_ORIGIN_AT = 253
const MM_PER_UNIT: Record<number, number> = { [NIFTI1.UNITS_METER]: 1000, [NIFTI1.UNITS_MICRON]: 0.001 }
const LARGEST_PATIENT_MM = 3000

export interface Geometry {
  grid: Grid
  warnings: string[]
  orientationUnknown?: boolean
}

const dimensionsOf = ({ dims }: NIFTI1 | NIFTI2): Vec3 => perAxis((axis) => (axis < dims[0] ? dims[axis + 1] : 1))

/** The sform if it is usable, as in nibabel and SPM, or else the qform. */
export function niftiGeometry(header: NIFTI1 | NIFTI2, view: DataView): Geometry {
  const dimensions = dimensionsOf(header)
  const warnings: string[] = []
  // The library's `affine` for NIfTI-1 is the qform where that has the higher code.
  const srow = (row: number, column: number): number =>
    header instanceof NIFTI2
      ? header.affine[row][column]
      : view.getFloat32(SROW_AT + 16 * row + 4 * column, header.littleEndian)
  const qformRows = header.getQformMat()
  const sform = header.sform_code > 0 ? usableAffine(srow, dimensions) : undefined
  const qform = header.qform_code > 0 ? usableAffine((row, column) => qformRows[row][column], dimensions) : undefined

  if (header.sform_code > 0 && !sform) warnings.push("The header's sform is impossible, and was not used.")
  if (sform && qform && differ({ dimensions, voxelToLps: sform }, { dimensions, voxelToLps: qform })) {
    const how = determinant(sform) * determinant(qform) < 0 ? 'are mirror images, so check left and right' : 'differ'
    warnings.push(`The header's two transforms ${how}. The sform was used; other programs may use the qform.`)
  }
  const orientationUnknown = !(sform ?? qform) || header.description.includes(UNORIENTED_MARK)
  if (orientationUnknown) warnings.push(UNORIENTED)
  const voxelToLps = sform ?? qform ?? assumedAffine(dimensions, pixelSizes(header, warnings))
  return { grid: inMillimetres({ dimensions, voxelToLps }, header, warnings), warnings, orientationUnknown }
}

/** Analyze 7.5 has only a spacing, and the voxel that SPM took as the origin. */
export function analyzeGeometry(header: NIFTI1, view: DataView): Geometry {
  const dimensions = dimensionsOf(header)
  const warnings = ['Analyze files do not record left and right reliably. The first axis was taken to run to the left.']
  const stored = perAxis((axis) => view.getInt16(SPM_ORIGIN_AT + 2 * axis, header.littleEndian))
  const given = norm(stored) > 0 && stored.every((index, axis) => Math.abs(index) < 2 * dimensions[axis])
  const origin = given ? perAxis((axis) => stored[axis] - 1) : undefined
  const voxelToLps = assumedAffine(dimensions, pixelSizes(header, warnings), origin)
  return { grid: { dimensions, voxelToLps }, warnings, orientationUnknown: true }
}

function usableAffine(element: (row: number, column: number) => number, dimensions: Vec3): Affine | undefined {
  const [a, b, c, origin] = [0, 1, 2, 3].map((column) => perAxis((row) => element(row, column)))
  const affine: Affine = { axes: dimensions[2] === 1 && norm(c) === 0 ? completeAxes([a, b]) : [a, b, c], origin }
  const volume = Math.abs(determinant(affine))
  return volume > 0 && Number.isFinite(volume + norm(origin)) ? swapRasAndLps(affine) : undefined
}

/** By more than half a voxel: a quaternion in single precision is coarse near half a turn. */
function differ(a: Grid, b: Grid): boolean {
  const others = cornersLps(b)
  return cornersLps(a).some((corner, index) => distance(corner, others[index]) > Math.min(...spacingMm(a)) / 2)
}

function pixelSizes(header: NIFTI1 | NIFTI2, warnings: string[]): Vec3 {
  const sizes = perAxis((axis) => Math.abs(header.pixDims[axis + 1]))
  if (sizes.some((size, axis) => !size && dimensionsOf(header)[axis] > 1)) {
    warnings.push(UNSCALED)
  }
  return perAxis((axis) => sizes[axis] || 1)
}

function inMillimetres(grid: Grid, header: NIFTI1 | NIFTI2, warnings: string[]): Grid {
  const factor = MM_PER_UNIT[header.xyzt_units & NIFTI1.SPATIAL_UNITS_MASK]
  if (!factor) return grid
  if (factor * spacingMm(grid)[0] * grid.dimensions[0] > LARGEST_PATIENT_MM) {
    warnings.push('The header says metres, which would make the scan over 3 m wide. Millimetres were assumed.')
    return grid
  }
  warnings.push(
    `The header's lengths are in ${factor > 1 ? 'metres' : 'micrometres'}, and were changed to millimetres.`,
  )
  return { ...grid, voxelToLps: compose(scaling([factor, factor, factor]), grid.voxelToLps) }
}
