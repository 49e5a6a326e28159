import { readFile } from 'node:fs/promises'
import { promisify } from 'node:util'
import { gunzip } from 'node:zlib'
import { readHeader } from 'nifti-reader-js'
import { InputError } from '../../core/errors.ts'
import { perAxis } from '../../core/volume/vector.ts'
import { checkGrid, voxelCount, withVoxels, type Grid, type Voxels } from '../../core/volume/volume.ts'
import type { FoundScan } from '../scan.ts'
import { labelInfoIn } from './label-extension.ts'
import { swapRasAndLps } from './space.ts'

const TYPES = { 2: Uint8Array, 4: Int16Array, 8: Int32Array, 16: Float32Array, 64: Float64Array, 512: Uint16Array }

export async function findNifti(path: string): Promise<FoundScan[]> {
  const stored = await readFile(path)
  const bytes = path.endsWith('.gz') ? await promisify(gunzip)(stored, { chunkSize: 1 << 22 }) : stored
  const { buffer } = new Uint8Array(bytes)
  const header = readHeader(buffer)
  const column = (index: number) => perAxis((row) => header.affine[row][index])
  const grid: Grid = {
    dimensions: perAxis((axis) => (axis < header.dims[0] ? header.dims[axis + 1] : 1)),
    voxelToLps: swapRasAndLps({ axes: [column(0), column(1), column(2)], origin: column(3) }),
  }
  checkGrid(grid)
  const type = TYPES[header.datatypeCode as keyof typeof TYPES]
  if (!type || !header.littleEndian) throw new InputError('its voxel type is not supported')
  const raw = new type(buffer, header.vox_offset, voxelCount(grid))
  const scaled = (header.scl_slope || 1) !== 1 || header.scl_inter
  let voxels: Voxels = raw instanceof Int32Array || raw instanceof Float64Array ? new Float32Array(raw) : raw
  if (scaled) voxels = new Float32Array(raw).map((value) => value * header.scl_slope + header.scl_inter)
  const scan = { volume: withVoxels(grid, voxels), warnings: [], labelInfo: labelInfoIn(header.extensions) }
  return [{ name: 'volume', path, dimensions: grid.dimensions, load: async () => scan }]
}
