import { InputError } from '../core/errors.ts'
import { checkGrid, type Grid } from '../core/volume/volume.ts'

/** NIfTI-1, in which volumes are stored and written, has no room for more. */
const LONGEST_AXIS = 32_767
export const MAX_FILES = 200_000
/** Volumes in one file, or frames in one DICOM file. */
export const MAX_PARTS = 100_000
/** In a PNG or JPEG picture, or a MATLAB variable. */
export const MAX_PICTURE_PIXELS = 2 ** 25
/** What is read or unpacked in one piece. */
export const MAX_FILE_BYTES = 4 * 2 ** 30
export const MAX_TEXT_BYTES = 2 ** 26
export const MAX_ARCHIVE_BYTES = 64 * 2 ** 30

/** Refuses a grid before any memory is set aside for it. */
export function checkVolume(grid: Grid): void {
  checkGrid(grid)
  if (Math.max(...grid.dimensions) > LONGEST_AXIS) {
    throw new InputError(`${grid.dimensions.join(' x ')} voxels are more than the limit of 32,767 along an axis`)
  }
}

export function checkCount(count: number, limit: number, things: string): void {
  if (count > limit) throw new InputError(`holds more than the limit of ${limit.toLocaleString('en')} ${things}`)
}

export function checkBytes(bytes: number, limit: number = MAX_FILE_BYTES): void {
  checkCount(bytes / 2 ** 30, limit / 2 ** 30, 'GiB of unpacked data')
}
