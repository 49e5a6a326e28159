import { NIFTI1 } from 'nifti-reader-js'
import type { LabelMap } from '../../core/volume/labels.ts'
import { statementOf } from '../../core/volume/statement.ts'
import { AXES } from '../../core/volume/vector.ts'
import { sameGrid, spacingMm, type Volume } from '../../core/volume/volume.ts'
import { writeFileAtomically } from '../atomic-file.ts'
import { gzipInParallel } from '../gzip.ts'
import { checkVolume } from '../limits.ts'
import type { Scan } from '../scan.ts'
import { labelExtension } from './label-extension.ts'
import { assumedAffine, GAPS_MARK, quaternionOf, swapRasAndLps, UNORIENTED_MARK } from './space.ts'

const DATATYPES: Record<string, number> = { Uint8Array: 2, Int16Array: 4, Float32Array: 16, Uint16Array: 512 }
const HEADER_BYTES = 352

type Written = (Volume | LabelMap) & Pick<Scan, 'gaps'>

/** Writes NIfTI-1, compressed if the path ends in .gz. A label map takes its names and colours along. */
export async function writeNifti(path: string, volume: Written): Promise<void> {
  const { voxels } = volume
  const parts = [encodeHeader(volume), new Uint8Array(voxels.buffer, voxels.byteOffset, voxels.byteLength)]
  await writeFileAtomically(
    path,
    /\.gz$/i.test(path) ? await gzipInParallel(parts, !(voxels instanceof Float32Array)) : parts,
  )
}

function encodeHeader(volume: Written): Uint8Array {
  const { dimensions, orientationUnknown } = volume
  checkVolume(volume)
  const voxelToRas = swapRasAndLps(volume.voxelToLps)
  const { axes, origin } = voxelToRas
  // Programs place a file with no transform differently. With none either, its labels go wherever it goes.
  const bare =
    orientationUnknown && sameGrid(volume, { dimensions, voxelToLps: assumedAffine(dimensions, spacingMm(volume)) })
  const code = bare ? NIFTI1.XFORM_UNKNOWN : NIFTI1.XFORM_SCANNER_ANAT
  const quaternion = quaternionOf(voxelToRas)
  const [quatern_b, quatern_c, quatern_d] = quaternion?.bcd ?? [0, 0, 0]
  const [qoffset_x, qoffset_y, qoffset_z] = origin
  const extensions = 'labels' in volume ? [labelExtension(volume)] : []
  const header = Object.assign(new NIFTI1(), {
    littleEndian: true,
    magic: 'n+1',
    dims: [3, ...dimensions, 1, 1, 1, 1],
    pixDims: [quaternion?.handedness ?? 1, ...spacingMm(volume), 1, 1, 1, 1],
    datatypeCode: DATATYPES[volume.voxels.constructor.name],
    numBitsPerVoxel: 8 * volume.voxels.BYTES_PER_ELEMENT,
    xyzt_units: NIFTI1.UNITS_MM,
    description: [
      'labels' in volume && statementOf(volume),
      orientationUnknown && UNORIENTED_MARK,
      volume.gaps?.length && GAPS_MARK,
    ]
      .filter(Boolean)
      .join(' '),
    qform_code: quaternion ? code : NIFTI1.XFORM_UNKNOWN,
    quatern_b,
    quatern_c,
    quatern_d,
    qoffset_x,
    qoffset_y,
    qoffset_z,
    sform_code: code,
    affine: AXES.map((row) => [...axes.map((axis) => axis[row]), origin[row]]),
    vox_offset: HEADER_BYTES + (extensions[0]?.esize ?? 0),
    extensions,
  })
  return new Uint8Array(header.toArrayBuffer(extensions.length > 0))
}
