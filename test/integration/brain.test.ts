import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync, gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { syntheticHead } from '../../src/core/brain/demo/scan.ts'
import { readLabelMap } from '../../src/formats/read.ts'
import { lamina } from '../support/cli.ts'
import { dice, lowestDice } from '../support/dice.ts'
import { scratchFolder, sharedData } from '../support/files.ts'
import { saved } from '../support/scans.ts'

const head = syntheticHead([2, 2, 2.5], ['t1', 'flair'])
const labelsIn = async (path) => (await readLabelMap({ path })).map.voxels

async function segment(...args) {
  const out = scratchFolder()
  const { status, stdout, stderr } = lamina('segment', 'brain', ...args, '--json', '--out', out)
  expect(status, stderr).toBe(0)
  return { out, run: JSON.parse(stdout), voxels: await labelsIn(join(out, 'labels.nii.gz')) }
}

test('a head gives the same labels on any number of threads, and a record that names no file', async () => {
  const folder = scratchFolder()
  const args = [
    await saved(join(folder, 'Doe.nii'), head.images.t1),
    '--channel',
    await saved(join(folder, 'b.nii'), head.images.flair),
  ]
  const [one, three] = [await segment(...args, '--threads', 1), await segment(...args, '--threads', 3)]
  expect(Buffer.compare(one.voxels, three.voxels)).toBe(0)
  expect(three.run.details).toEqual(one.run.details)
  expect(lowestDice(one.voxels, head.labels.voxels, [2, 3])).toBeGreaterThan(0.9)
  expect(readFileSync(join(one.out, 'run.json'), 'utf8')).not.toContain('Doe')
})

test('an earlier result is replaced only with --force, and then as a whole', async () => {
  const image = await saved(join(scratchFolder(), 'head.nii'), head.images.t1)
  const { out, run } = await segment(image, '--save', 'bias', '--q', 2)
  expect(lamina('segment', 'brain', image, '--out', out)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--force'),
  })
  expect(existsSync(join(out, 'bias.nii.gz'))).toBe(true)
  expect(run.warnings).toEqual(['"Fuzziness (q)" has no effect on em-mf.'])
  expect(lamina('segment', 'brain', image, '--out', out, '--force').status).toBe(0)
  expect(existsSync(join(out, 'bias.nii.gz'))).toBe(false)
})

test.each([
  ['--method', 'magic'],
  ['--q', '1'],
  ['--threads', '0'],
  ['--save', 'all'],
])('%s %s is bad usage', (...option) => {
  expect(lamina('segment', 'brain', 'head.nii', '--out', 'unused', ...option).status).toBe(2)
})

test('a trained model is used, and one of a newer version refused', async () => {
  const folder = scratchFolder()
  const image = await saved(join(folder, 'case/t1.nii'), head.images.t1)
  await saved(join(folder, 'case/labels.nii'), head.labels)
  const model = join(folder, 'own.model')
  const { interaction, wholeHead } = JSON.parse(
    lamina('train', 'brain', join(folder, 'case'), '--out', model, '--json').stdout,
  )
  expect(wholeHead).toBe(true)
  expect(interaction[0][2], 'CSF seldom touches white matter').toBeLessThan(interaction[1][2])
  expect((await segment(image, '--model', model)).run.details.likeness).toBeGreaterThan(0.85)

  writeFileSync(
    model,
    gzipSync(gunzipSync(readFileSync(model)).toString().replace('"formatVersion":1', '"formatVersion":2')),
  )
  expect(lamina('segment', 'brain', image, '--model', model, '--out', scratchFolder()).stderr).toContain(
    'own.model: the model was made by a newer version',
  )
})

test('BrainWeb is segmented to a Dice of 0.96 in every tissue', async (context) => {
  const folder = sharedData(context, 'brain/brainweb/normal')
  const { voxels } = await segment(join(folder, 't1_n3_rf20.nii.gz'), '--mask', join(folder, 'mask.nii.gz'))
  expect(lowestDice(voxels, await labelsIn(join(folder, 'labels.nii.gz')), [1, 2, 3])).toBeGreaterThan(0.96)
})

test('the brain is found in a real head, and not in a knee', async (context) => {
  const folder = sharedData(context, 'brain/ibsr18/IBSR_03')
  const { out } = await segment(join(folder, 't1.nii.gz'))
  expect(
    dice(await labelsIn(join(out, 'mask.nii.gz')), await labelsIn(join(folder, 'mask.nii.gz')), 1),
  ).toBeGreaterThan(0.95)
  const knee = sharedData(context, 'knee/clinical_sjtu/s01_sag/image.nii.gz')
  expect(lamina('segment', 'brain', knee, '--out', scratchFolder()).stderr).toContain('does not seem to show a head')
})

test('a stripped T2 of an atrophied brain is not stripped again', async (context) => {
  const { run } = await segment(sharedData(context, 'lesion/ms_ljubljana/patient19/t2.nii.gz'))
  expect(run.details).toMatchObject({ mask: 'stripped', contrast: 't2' })
})

test('the MATLAB exercise records a log posterior that never falls', async (context) => {
  const file = sharedData(context, 'brain/cs736/assignmentSegmentBrainGmmEmMrf.mat')
  const { run } = await segment(`${file}#imageData`, '--mask', `${file}#imageMask`, '--method', 'gmm-icm')
  const { logPosteriors } = run.details.convergence
  expect(logPosteriors.length).toBeGreaterThan(2)
  for (const { before, after } of logPosteriors) expect(after).toBeGreaterThanOrEqual(before)
})

test('fuzzy c-means on the MATLAB exercise finds the centres that NumPy does with a bias value per pixel', async (context) => {
  const file = sharedData(context, 'brain/cs736/assignmentSegmentBrain.mat')
  const { run } = await segment(`${file}#imageData`, '--mask', `${file}#imageMask`, '--method', 'fcm')
  expect(run.details.classes.map(({ mean }) => mean[0])).toEqual(
    [0.231, 0.456, 0.609].map((centre) => expect.closeTo(centre, 2)),
  )
})
