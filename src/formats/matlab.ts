import { Dataset, File } from 'jsfive'
import { InputError } from '../core/errors.ts'
import { perAxis } from '../core/volume/vector.ts'
import { voxelCount, withVoxels, type Grid } from '../core/volume/volume.ts'
import type { InputFile } from './input/file.ts'
import { NotAnImage } from './input/reasons.ts'
import { checkCount, checkVolume, MAX_PICTURE_PIXELS } from './limits.ts'
import { narrowed } from './samples.ts'
import type { FoundScan } from './scan.ts'
import { laidOver } from './unplaced.ts'

/** The HDF5 file follows MATLAB's own header. */
const HDF5_START = 512
const NUMERIC = /^(double|single|logical|u?int(8|16|32|64))/

/** Arrays keep MATLAB's indices, row first, and lie as `imshow` shows them: rows downwards, columns to the right. */
const AS_SHOWN: Grid['voxelToLps'] = {
  axes: [
    [0, 1, 0],
    [1, 0, 0],
    [0, 0, 1],
  ],
  origin: [0, 0, 0],
}

/** A scan for each real 2D or 3D array of a MATLAB 7.3 file, named as its variable is. */
export async function findMatlab(file: InputFile): Promise<FoundScan[]> {
  if (!(await file.read(0, 10)).equals(Buffer.from('MATLAB 7.3'))) {
    throw new InputError("is an older kind of MATLAB file; save it again with save(..., '-v7.3')")
  }
  const open = async (): Promise<File> => new File(new Uint8Array(await file.read(HDF5_START)).buffer, '')
  const root = await open()
  const scans = root.keys
    .filter((name) => /^[A-Za-z]\w{0,62}$/.test(name))
    .flatMap((name): FoundScan[] => {
      const variable = root.get(name)
      if (!isImage(variable)) return []
      const grid: Grid = { dimensions: perAxis((axis) => variable.shape.at(-1 - axis) ?? 1), voxelToLps: AS_SHOWN }
      const load: FoundScan['load'] = async () => {
        checkVolume(grid)
        checkCount(voxelCount(grid), MAX_PICTURE_PIXELS, 'values in a variable')
        const values = Float32Array.from(((await open()).get(name) as Dataset).value, Number)
        if (values.length !== voxelCount(grid)) throw new InputError(`its variable ${name} is damaged`)
        return laidOver(withVoxels(grid, narrowed(values)))
      }
      return [{ name, path: file.path, dimensions: grid.dimensions, load }]
    })
  if (scans.length === 0) throw new NotAnImage('holds no real 2D or 3D array')
  return scans
}

function isImage(variable: unknown): variable is Dataset {
  if (!(variable instanceof Dataset) || !NUMERIC.test(variable.attrs.MATLAB_class ?? '')) return false
  if (variable.shape.length > 3 || variable.shape.filter((length) => length > 4).length < 2) return false
  try {
    return typeof variable.dtype === 'string'
  } catch {
    // The library has no compound types, which is how complex numbers are stored.
    return false
  }
}
