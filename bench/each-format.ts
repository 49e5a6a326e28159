import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { spacingMm, type Volume } from '../src/core/volume/volume.ts'
import { writeNifti } from '../src/formats/nifti/write.ts'
import { imagesOf, writeImages } from '../test/support/dicom.ts'
import { scratchFolder } from './measure.ts'

/** The volume in each format. They differ in one voxel, or the library would skip all but the first as duplicates. */
export async function inEachFormat(volume: Volume<Int16Array>): Promise<Record<string, string>> {
  const folder = scratchFolder()
  const { dimensions, voxels, voxelToLps } = volume
  const withHeader = (name: string, lines: string[]): string => {
    voxels[0]++
    writeFileSync(
      join(folder, name),
      Buffer.concat([Buffer.from(lines.join('\n') + '\n'), new Uint8Array(voxels.buffer)]),
    )
    return join(folder, name)
  }
  await writeNifti(join(folder, 'head.nii.gz'), volume)
  const directions = voxelToLps.axes.map((axis) => `(${axis})`).join(' ')
  return {
    NIfTI: join(folder, 'head.nii.gz'),
    NRRD: withHeader('head.nrrd', [
      'NRRD0004',
      'type: short',
      'dimension: 3',
      `sizes: ${dimensions.join(' ')}`,
      'space: left-posterior-superior',
      `space directions: ${directions}`,
      `space origin: (${voxelToLps.origin})`,
      'endian: little',
      'encoding: raw',
      '',
    ]),
    MetaImage: withHeader('head.mha', [
      'ObjectType = Image',
      'NDims = 3',
      `DimSize = ${dimensions.join(' ')}`,
      `ElementSpacing = ${spacingMm(volume).join(' ')}`,
      'ElementType = MET_SHORT',
      'ElementDataFile = LOCAL',
    ]),
    DICOM: writeImages(join(folder, 'dicom'), imagesOf(volume)),
  }
}
