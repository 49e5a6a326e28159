import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Compute } from '../../src/core/compute/compute.ts'
import { EXPORT_FORMATS } from '../../src/core/export-options.ts'
import { transformPoint } from '../../src/core/volume/affine.ts'
import { voxelCount, withVoxels } from '../../src/core/volume/volume.ts'
import exportJob from '../../src/native-worker/jobs/export.ts'
import { saved } from './scans.ts'

const context = { compute: new Compute(), report() {} }

/** The headers of a series with an image in each of `slices`, listed in no helpful order. */
export function headersFor(grid, slices = [...Array(grid.dimensions[2]).keys()]) {
  return {
    patientName: 'Müller^Zoë',
    patientId: 'ID-4711',
    patientBirthDate: '19700203',
    patientSex: 'F',
    studyUid: '2.25.1',
    studyId: '1',
    studyDate: '20240506',
    studyTime: '070809',
    studyDescription: '',
    accessionNumber: '',
    referringPhysicianName: '',
    seriesUid: '2.25.2',
    seriesNumber: '3',
    seriesDescription: '',
    frameOfReferenceUid: '2.25.3',
    bodyPart: '',
    laterality: '',
    images: slices
      .map((k, index) => ({
        sopClassUid: '1.2.840.10008.5.1.4.1.1.4',
        sopInstanceUid: `2.25.${100 + index}`,
        positionLps: transformPoint(grid.voxelToLps, [0, 0, k]),
      }))
      .reverse(),
  }
}

/** Exports as the app does: the source is a NIfTI file on `grid` with DICOM headers beside it. */
export async function exported(folder, map, format, { grid = map, ...request } = {}) {
  const labels = { path: await saved(join(folder, 'labels.nii'), map) }
  const image = withVoxels(
    grid,
    Int16Array.from({ length: voxelCount(grid) }, (_, offset) => offset % 97),
  )
  const source = { path: await saved(join(folder, 'image.nii'), image) }
  const out = join(folder, `${format}${EXPORT_FORMATS[format].extension}`)
  const facts = { dicom: headersFor(grid) }
  const result = await exportJob.run({ labels, source, facts, format, out, overwrite: true, ...request }, context)
  return { ...result, path: result.files[0], bytes: readFileSync(result.files[0]) }
}
