import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { encode } from 'fast-png'
import { expect, test } from 'vitest'
import { syntheticHead } from '../../src/core/brain/demo/scan.ts'
import { compose, scaling } from '../../src/core/volume/affine.ts'
import { spacingMm } from '../../src/core/volume/volume.ts'
import { assumedAffine } from '../../src/formats/nifti/space.ts'
import { parseRunJson } from '../../src/formats/run-json.ts'
import { LAMINA, lamina } from '../support/cli.ts'
import { imagesOf, writeImages } from '../support/dicom.ts'
import { scratchFolder } from '../support/files.ts'
import { gatesAt } from '../support/gates.ts'
import { written } from '../support/reading.ts'
import { ballImage, ballMask, saved } from '../support/scans.ts'

const { images, labels } = syntheticHead([2, 2, 2.5], ['t1'])
const fresh = (name) => join(scratchFolder(), name)
const refusal = (cause) => ({ status: 1, stderr: expect.stringMatching(cause) })
const segment = (...args) => lamina('segment', 'brain', ...args)

test.for(['labels.nii.gz', 'mask.nii.gz', 'run.json'])("--force spares a %s of the user's own", async (name) => {
  const out = scratchFolder()
  const path = written(out, name, 'mine')
  const image = await saved(join(out, 't1.nii'), images.t1)
  expect(segment(image, '--out', out, '--force')).toMatchObject(refusal(`^lamina: ${RegExp.escape(path)}`))
  expect(readFileSync(path, 'utf8')).toBe('mine')
  expect(readdirSync(out).sort()).toEqual([name, 't1.nii'])
})

test('an interrupted segmentation leaves nothing behind', async () => {
  const [image, out] = [await saved(fresh('t1.nii'), images.t1), fresh('out')]
  const [gate] = gatesAt(image)
  const child = spawn(process.execPath, [LAMINA, 'segment', 'brain', image, '--out', out])
  await gate.reached()
  child.kill('SIGINT')
  expect([await once(child, 'exit'), readdirSync(out)]).toEqual([[null, 'SIGINT'], []])
})

test.for(['--mask', '--channel'])('a %s with no orientation is not laid on an oriented image', async (option) => {
  const voxelToLps = assumedAffine(labels.dimensions, spacingMm(labels))
  const bare = await saved(fresh('bare.nii'), { ...labels, voxelToLps, orientationUnknown: true })
  const image = await saved(fresh('t1.nii'), images.t1)
  expect(segment(image, option, bare, '--out', fresh('out'))).toMatchObject(refusal(/bare\.nii: it gives no orient/))
})

test("one patient's segmentation or contrast is not put on another's scan", async () => {
  const own = writeImages(scratchFolder(), imagesOf(ballImage()))
  const other = writeImages(scratchFolder(), imagesOf(ballImage(), { PatientID: 'T2', FrameOfReferenceUID: '2.25.9' }))
  const exported = (path, source, out) =>
    lamina('export', path, '--source', source, '--format', 'dicom-seg', '--out', out)
  const seg = fresh('seg.dcm')
  expect(exported(await saved(fresh('mask.nii'), ballMask()), own, seg).stderr).not.toContain('warning')
  expect(exported(seg, own, fresh('again.dcm')).stderr).not.toContain('warning')
  expect(exported(seg, other, fresh('wrong.dcm'))).toMatchObject(refusal(/another patient/))
  const mask = ballMask()
  const shifted = await saved(fresh('mask.nii'), {
    ...mask,
    voxelToLps: compose(mask.voxelToLps, scaling([1, 1, 1], [2, 0, 0])),
  })
  expect(exported(shifted, own, fresh('shifted.dcm')).stderr).toMatch(/made from this scan/)

  const heads = [{}, { PatientID: 'T2', FrameOfReferenceUID: '2.25.9' }].map((whose) =>
    writeImages(scratchFolder(), imagesOf(images.t1, whose)),
  )
  expect(segment(heads[0], '--channel', heads[1], '--out', fresh('out'))).toMatchObject(refusal(/another patient/))
})

test('a place in the list that is also the number of another series is pointed out', async () => {
  const series = (number) => imagesOf(ballImage(), { SeriesNumber: number, SeriesInstanceUID: `2.25.1${number}` })
  const source = writeImages(scratchFolder(), [...series(2), ...series(5)])
  const mask = await saved(fresh('mask.nii'), ballMask())
  const { stderr } = lamina(
    'export',
    mask,
    '--source',
    source,
    '--series',
    2,
    '--format',
    'nifti',
    '--out',
    fresh('a.nii'),
  )
  expect(stderr).toMatch(/Number 2 in the list is series-5/)
})

test('a picture is measured in pixels', () => {
  const [width, height] = labels.dimensions
  const slice = ({ voxels }) => voxels.subarray(45 * width * height, 46 * width * height)
  const png = (name, volume) =>
    written(
      scratchFolder(),
      name,
      encode({ width, height, channels: 1, depth: 16, data: new Uint16Array(slice(volume)) }),
    )
  const out = fresh('out')
  const { stdout } = segment(png('t1.png', images.t1), '--mask', png('mask.png', labels), '--out', out)
  expect(stdout).toMatch(/Pixels\n +1 +CSF +\d+\n/)
  const text = readFileSync(join(out, 'run.json'), 'utf8')
  const { volumes, details } = JSON.parse(text)
  expect(JSON.stringify({ volumes, details })).not.toMatch(/M[ml]"/)
  // The app takes a pixel for a cube of 1 mm, so that is how the record must come back.
  const pixels = details.fractionVolumesPx
  expect(parseRunJson(text).details.fractionVolumesMl).toEqual(pixels.map((count) => expect.closeTo(count / 1000, 6)))
  expect(pixels.reduce((sum, count) => sum + count)).toBeCloseTo(slice(labels).filter(Boolean).length, 0)
})
