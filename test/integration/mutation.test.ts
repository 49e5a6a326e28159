import { spawnSync } from 'node:child_process'
import { globSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { encode } from 'fast-png'
import { zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { writeNifti } from '../../src/formats/nifti/write.ts'
import { rtstructOf, segOf } from '../support/dicom-segments.ts'
import { encodeDicom, imagesOf } from '../support/dicom.ts'
import { scratchFolder, sharedData } from '../support/files.ts'
import { numbered, written } from '../support/reading.ts'
import { randomMask, UNEVEN_GRID } from '../support/volumes.ts'

/** LAMINA_MUTATIONS=50 makes a soak of it. */
const SCALE = Number(process.env.LAMINA_MUTATIONS ?? 1)
const CAP_MS = 120_000 * SCALE
const CAP_MB = 1500

/** In a process of its own, so that a hang or a crash is a failure like any other. */
function expectSurvives(files, rounds) {
  const scratch = scratchFolder()
  const script = resolve(import.meta.dirname, '../support/mutate.ts')
  const args = ['--max-old-space-size=512', script, scratch, String(rounds * SCALE), ...files]
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8', timeout: CAP_MS })
  expect({ status, stderr }, readFileSync(join(scratch, 'last'), 'utf8')).toEqual({ status: 0, stderr: '' })
  const { read, refused, faults, peakMb } = JSON.parse(stdout)
  expect(faults).toEqual([])
  expect(Math.min(read, refused)).toBeGreaterThan(rounds)
  expect(peakMb).toBeLessThan(CAP_MB)
}

test('mutations of made-up files are read or refused', { timeout: 2 * CAP_MS }, async () => {
  const folder = scratchFolder()
  const volume = numbered(UNEVEN_GRID)
  const images = imagesOf(volume).map(encodeDicom)
  const triangle = (z) => [
    [0, 0, z],
    [9, 1, z],
    [4, 8, z],
  ]
  const nifti = ['a.nii', 'a.nii.gz'].map((name) => join(folder, name))
  for (const path of nifti)
    await writeNifti(path, { ...volume, labels: [{ value: 1, name: 'One', colour: '#ff0000' }] })
  const nrrd =
    'NRRD0004\ntype: uint16\nsizes: 13 9 7\nspace: RAS\nspace directions: (1,0,0) (0,2,0) (0,0,3)\nencoding: raw\nSegment0_Name:=a\n\n'
  const mha = 'NDims = 3\nDimSize = 13 9 7\nElementSpacing = 1 2 3\nElementType = MET_USHORT\nElementDataFile = LOCAL\n'
  expectSurvives(
    [
      ...nifti,
      written(folder, 'image', images[0]),
      written(folder, 'seg', encodeDicom(segOf([1, 2].map((seed) => randomMask(UNEVEN_GRID, seed, 0.3))))),
      written(folder, 'rtstruct', encodeDicom(rtstructOf([[0, 2, 4].map(triangle), [triangle(2)]]))),
      written(
        folder,
        'a.zip',
        zipSync(Object.fromEntries(images.map((bytes, k) => [`IM${k}`, new Uint8Array(bytes)]))),
      ),
      written(folder, 'a.nrrd', nrrd, volume.voxels),
      written(folder, 'a.mha', mha, volume.voxels),
      written(folder, 'a.png', encode({ width: 13, height: 63, depth: 16, channels: 1, data: volume.voxels })),
    ],
    150,
  )
})

test("mutations of scanners' files are read or refused", { timeout: 2 * CAP_MS }, (context) => {
  const files = [
    ...['RLE', 'bigendian', 'implicit', 'jp2klossless', 'jpeg_ls_lossless'].map(
      (name) => `formats/ts_mr_small/files/MR_small_${name}.dcm`,
    ),
    ...['JPEGProcess1', 'JPEGProcess2_4', 'JPEGProcess14', 'DeflatedExplicitVRLittleEndian'].map(
      (name) => `formats/ts_ct_slice/files/${name}.dcm`,
    ),
    'formats/ts_mr_multiframe/files/emri_small_RLE.dcm',
    'formats/ultrasound/files/OBXXXX1A_rle.dcm',
    'formats/seg_highdicom/seg/seg_image_ct_binary_overlap.dcm',
    'formats/rtstruct_mr_sts008/rtstruct/RS.dcm',
    'formats/nifti2/files/example_nifti2.nii.gz',
    'formats/nrrd_slicer_seg/files/SegmentationOverlapping.seg.nrrd',
    'brain/cs736/assignmentSegmentBrain.mat',
  ].map((path) => sharedData(context, path))
  const firstIn = (name) => globSync(join(sharedData(context, `formats/${name}/dicom`), '*'))[0]
  expectSurvives([...files, ...['mr_siemens_mosaic_axial', 'mr_siemens_enhanced_4d', 'mr_uih_mosaic'].map(firstIn)], 20)
})
