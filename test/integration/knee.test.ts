import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scaling } from '../../src/core/volume/affine.ts'
import { writeNifti } from '../../src/formats/nifti/write.ts'
import { readLabelMap } from '../../src/formats/read.ts'
import { lamina } from '../support/cli.ts'
import { scratchFolder, sharedData } from '../support/files.ts'
import { dice, mirrored, moved, thickDemo } from '../support/knee.ts'

const SLOW = { timeout: 180_000 }
const labelsIn = async (folder) => (await readLabelMap({ path: join(folder, 'labels.nii.gz') })).map

async function writeImage(folder) {
  await writeNifti(join(folder, 'image.nii'), thickDemo.image)
  return join(folder, 'image.nii')
}

test('segment knee writes labels with their side, its figures and its prior, on any threads', SLOW, async () => {
  const folder = scratchFolder()
  const image = await writeImage(folder)
  const [one, two] = [1, 2].map((threads) =>
    lamina('segment', 'knee', image, '--threads', threads, '--save', 'prior', '--out', join(folder, `${threads}`)),
  )
  expect(one.stderr).toMatch(/thickness and denuded area are unreliable/)
  expect(one.stdout).toMatch(/right knee.*unreliable[^]*Trochlea/)
  expect(two.stdout).toBe(one.stdout)
  const [first, second] = await Promise.all(['1', '2'].map((name) => labelsIn(join(folder, name))))
  expect(Buffer.compare(first.voxels, second.voxels)).toBe(0)
  expect(first.side).toBe('right')
  expect(dice(first, thickDemo.labels, 2)).toBeGreaterThan(0.8)
  expect(JSON.parse(readFileSync(join(folder, '1/run.json'), 'utf8')).details.compartments).toHaveLength(6)
  expect(existsSync(join(folder, '1/prior.nii.gz'))).toBe(true)
})

test('a scan whose header says CT is refused, whatever --modality says', (context) => {
  const scan = sharedData(context, 'formats/ct_gantry_tilt/dicom')
  const run = lamina('segment', 'knee', scan, '--modality', 'MR', '--out', scratchFolder())
  expect(run).toMatchObject({ status: 1, stderr: expect.stringContaining('this is CT') })
})

test('train knee tells the sides apart, and its model segments', SLOW, async () => {
  const folder = scratchFolder()
  const { labels } = thickDemo
  const cases = [
    mirrored(labels),
    moved(labels, scaling([0.9, 0.95, 0.9])),
    mirrored(moved(labels, scaling([1.1, 1, 1.05]))),
  ]
  const folders = cases.map((_, index) => join(folder, `case${index}`))
  for (const [index, map] of cases.entries()) {
    mkdirSync(folders[index])
    await writeNifti(join(folders[index], 'labels.nii'), map)
  }
  const model = join(folder, 'site.model')
  expect(lamina('train', 'knee', folders[0], '--out', model)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/at least 3/),
  })
  const report = JSON.parse(lamina('train', 'knee', ...folders, '--out', model, '--json').stdout)
  expect(report.cases.map(({ side }) => side)).toEqual(['left', 'right', 'left'])
  expect(report.structures[0].combinations.find(({ chosen }) => chosen).primitives).toContain('position')

  expect(
    lamina('segment', 'knee', await writeImage(folder), '--model', model, '--out', join(folder, 'out')).status,
  ).toBe(0)
  const result = await labelsIn(join(folder, 'out'))
  expect(result.side).toBe('right')
  expect(dice(result, labels, 1)).toBeGreaterThan(0.95)
})

test('a real clinical scan with a marrow lesion is segmented with no help', SLOW, async (context) => {
  const scan = sharedData(context, 'knee/clinical_sjtu/s01_sag')
  const out = scratchFolder()
  expect(lamina('segment', 'knee', join(scan, 'image.nii.gz'), '--out', out).status).toBe(0)
  const [found, truth] = await Promise.all([out, scan].map(labelsIn))
  expect(found.side).toBe('left')
  for (const label of [1, 3]) expect(dice(found, truth, label)).toBeGreaterThan(0.93)
  for (const label of [2, 4]) expect(dice(found, truth, label)).toBeGreaterThan(0.62)
})
