import { InputError } from '../core/errors.ts'
import { IDENTITY } from '../core/volume/affine.ts'
import { withVoxels, type Grid, type Voxels } from '../core/volume/volume.ts'
import type { InputFile } from './input/file.ts'
import { checkCount, checkVolume, MAX_PICTURE_PIXELS } from './limits.ts'
import type { FoundScan, Scan } from './scan.ts'
import { laidOver } from './unplaced.ts'

/** A flat picture. Its first axis is the column, and its second the row from the top. */
export function findPicture(
  file: InputFile,
  columns: number,
  rows: number,
  decode: () => Promise<Voxels>,
  facts?: Partial<Scan>,
): FoundScan[] {
  const grid: Grid = { dimensions: [columns, rows, 1], voxelToLps: IDENTITY }
  checkVolume(grid)
  checkCount(columns * rows, MAX_PICTURE_PIXELS, 'pixels')
  const load: FoundScan['load'] = async (onto) => {
    if (onto && facts?.lossy) throw new InputError('cannot be a mask, since JPEG compression has changed its values')
    return { ...laidOver(withVoxels(grid, await decode()), onto), ...facts }
  }
  return [{ name: 'picture', path: file.path, dimensions: grid.dimensions, load }]
}
