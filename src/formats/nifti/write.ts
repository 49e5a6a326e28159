import { promisify } from 'node:util'
import { gzip } from 'node:zlib'
import { NIFTI1 } from 'nifti-reader-js'
import type { LabelMap } from '../../core/volume/labels.ts'
import { AXES } from '../../core/volume/vector.ts'
import { spacingMm, type Volume } from '../../core/volume/volume.ts'
import { writeFileAtomically } from '../atomic-file.ts'
import { labelExtension } from './label-extension.ts'
import { swapRasAndLps } from './space.ts'

const DATATYPES: Record<string, number> = { Uint8Array: 2, Int16Array: 4, Float32Array: 16, Uint16Array: 512 }
const HEADER_BYTES = 352

/** Writes NIfTI-1, compressed if the path ends in .gz. A label map takes its names and colours along. */
export async function writeNifti(path: string, volume: Volume | LabelMap): Promise<void> {
  const { voxels } = volume
  const parts = [encodeHeader(volume), new Uint8Array(voxels.buffer, voxels.byteOffset, voxels.byteLength)]
  const compress = (): Promise<Buffer> => promisify(gzip)(Buffer.concat(parts), { level: 1, chunkSize: 1 << 20 })
  await writeFileAtomically(path, path.endsWith('.gz') ? await compress() : parts)
}

function encodeHeader(volume: Volume | LabelMap): Uint8Array {
  const { axes, origin } = swapRasAndLps(volume.voxelToLps)
  const extensions = 'labels' in volume ? [labelExtension(volume)] : []
  const header = Object.assign(new NIFTI1(), {
    littleEndian: true,
    magic: 'n+1',
    dims: [3, ...volume.dimensions, 1, 1, 1, 1],
    pixDims: [1, ...spacingMm(volume), 1, 1, 1, 1],
    datatypeCode: DATATYPES[volume.voxels.constructor.name],
    numBitsPerVoxel: 8 * volume.voxels.BYTES_PER_ELEMENT,
    xyzt_units: NIFTI1.UNITS_MM,
    sform_code: NIFTI1.XFORM_SCANNER_ANAT,
    affine: AXES.map((row) => [...axes.map((axis) => axis[row]), origin[row]]),
    vox_offset: HEADER_BYTES + (extensions[0]?.esize ?? 0),
    extensions,
  })
  return new Uint8Array(header.toArrayBuffer(extensions.length > 0))
}
