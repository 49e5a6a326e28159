import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { gunzipSync, gzipSync } from 'node:zlib'
import { encode } from 'fast-png'
import { expect, test } from 'vitest'
import { diceOf } from '../../src/core/lesion/cross-validate.ts'
import { seededRandom } from '../../src/core/random.ts'
import { regrid, resampleLinear } from '../../src/core/volume/resample.ts'
import { readLabelMap, readScan } from '../../src/formats/read.ts'
import { lamina } from '../support/cli.ts'
import { scratchFolder } from '../support/files.ts'
import { lesionCase, savedCase } from '../support/lesions.ts'

/** Format 1, trained on `lesionCase` 1 to 3. Every later release must open it and find the same lesions. */
const STORED_MODEL = resolve(import.meta.dirname, '../fixtures/lesion-v1.model')

const labelsIn = async (folder) => (await readLabelMap({ path: join(folder, 'labels.nii.gz') })).map
const newCase = (seed, changes) => savedCase(join(scratchFolder(), `case${seed}`), { ...lesionCase(seed), ...changes })

function segment(image, ...options) {
  const out = scratchFolder()
  return { out, ...lamina('segment', 'lesion', image, '--out', out, ...options) }
}

test('training reports importance and Dice by case, and gives one file on any number of threads', async () => {
  const cases = await Promise.all([1, 2, 3].map((seed) => newCase(seed)))
  const [first, second] = ['a.model', 'b.model'].map((name) => join(scratchFolder(), name))
  const train = (out, ...options) =>
    lamina('train', 'lesion', ...cases, '--trees', 8, '--cross-validate', '--out', out, ...options)
  const { stdout } = train(first, '--threads', 1)
  expect(stdout).toMatch(/flair: value.*%/)
  expect(stdout).toMatch(/case2 +0\.[89]/)
  expect(JSON.parse(train(second, '--threads', 3, '--json').stdout).training.dice).toHaveLength(3)
  expect(readFileSync(second).equals(readFileSync(first))).toBe(true)
  expect(gunzipSync(readFileSync(first)).toString()).not.toContain('case2')
  expect(train(first)).toMatchObject({ status: 1, stderr: expect.stringContaining('--force') })
})

test('a stored model finds the lesions, with its channels in either order', async () => {
  const folder = await newCase(7)
  const [flair, t1, mask] = ['flair', 't1', 'mask'].map((name) => join(folder, `${name}.nii.gz`))
  const options = ['--mask', mask, '--model', STORED_MODEL]
  const { out, stdout } = segment(flair, '--channel', t1, ...options, '--save', 'probabilities', '--json')
  const labels = await labelsIn(out)
  expect(diceOf(labels.voxels, lesionCase(7).labels.voxels)).toBeGreaterThan(0.88)
  const { lesions, threshold } = JSON.parse(stdout).details
  expect(lesions.map(({ diameterMm }) => Math.round(diameterMm / 4))).toEqual([3, 2])
  const { volume } = await readScan({ path: join(out, 'probability.nii.gz') })
  expect(labels.voxels.every((label, offset) => !label || volume.voxels[offset] > threshold)).toBe(true)
  expect(
    diceOf((await labelsIn(segment(t1, '--channel', `flair=${flair}`, ...options).out)).voxels, labels.voxels),
  ).toBe(1)
})

test('a scan large enough to start threads gives the same probabilities on any number', async () => {
  const { flair, t1 } = lesionCase(7)
  const grid = regrid(flair, [0.5, 0.5, 0.5])
  const folder = await savedCase(scratchFolder(), { flair: resampleLinear(flair, grid), t1: resampleLinear(t1, grid) })
  const options = ['--channel', join(folder, 't1.nii.gz'), '--model', STORED_MODEL, '--save', 'probabilities']
  const [one, three] = [1, 3].map((threads) => {
    const { out } = segment(join(folder, 'flair.nii.gz'), ...options, '--threads', threads)
    return readFileSync(join(out, 'probability.nii.gz'))
  })
  expect(three.equals(one)).toBe(true)
})

test('the wrong scan, and a newer or damaged model, are refused with the cause', async () => {
  const folder = await newCase(7)
  const [flair, t1] = ['flair', 't1'].map((name) => join(folder, `${name}.nii.gz`))
  const altered = (content) => (writeFileSync(join(folder, 'x.model'), content), join(folder, 'x.model'))
  const stored = readFileSync(STORED_MODEL)
  const refusal = (model, ...options) => {
    const { status, stderr } = segment(flair, '--model', model, ...options)
    expect([status, stderr.includes(model)]).toEqual([1, true])
    return stderr
  }
  expect(refusal(STORED_MODEL)).toContain('takes 2 channels')
  expect(refusal(STORED_MODEL, '--channel', `t2=${t1}`)).toContain('no channel “t2”')
  expect(refusal(STORED_MODEL, '--channel', t1, '--modality', 'CT')).toContain('is MR, but the scan is CT')
  expect(segment(t1, '--channel', flair, '--model', STORED_MODEL).stderr).toMatch(
    /t1\.nii\.gz: it would be taken as flair/,
  )
  expect(refusal(altered(stored.subarray(0, 500)))).toContain('damaged')
  const newer = gunzipSync(stored).toString().replace('"formatVersion":1', '"formatVersion":99')
  expect(refusal(altered(gzipSync(newer)))).toContain('newer version')
})

test('cases with no lesion, or without a channel, are refused', async () => {
  const healthy = await newCase(1, lesionCase(1, { lesions: false }))
  const train = (...options) => lamina('train', 'lesion', healthy, '--out', join(scratchFolder(), 'm'), ...options)
  expect(train()).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no training case has a labelled lesion'),
  })
  expect(train('--channels', 'flair,t2')).toMatchObject({ status: 1, stderr: expect.stringContaining('no t2.<ext>') })
})

test('pictures with black and white masks give label 1, with the column as the first axis', async () => {
  const [width, height] = [120, 90]
  const pictures = [
    [30, 30],
    [80, 55],
    [55, 40],
    [90, 28],
  ].map(([x, y], seed) => {
    const folder = join(scratchFolder(), 'case')
    const random = seededRandom(seed)
    const labels = Uint8Array.from(
      { length: width * height },
      (_, at) => 255 * Number(Math.hypot((at % width) - x, 1.3 * (at / width - y)) < 16),
    )
    mkdirSync(folder)
    const image = labels.map((label) => (label ? 40 : 130) * (0.5 + random()))
    for (const [name, data] of Object.entries({ image, labels }))
      writeFileSync(join(folder, `${name}.png`), encode({ width, height, data, channels: 1 }))
    return { folder, labels }
  })
  const [model, unseen] = [join(scratchFolder(), 'us.model'), pictures.pop()]
  expect(lamina('train', 'lesion', ...pictures.map(({ folder }) => folder), '--out', model).status).toBe(0)
  const { out, stdout } = segment(join(unseen.folder, 'image.png'), '--model', model, '--json')
  const map = await labelsIn(out)
  expect(map.labels.map(({ value, name }) => [value, name])).toEqual([[1, 'Lesion']])
  expect(diceOf(map.voxels, unseen.labels)).toBeGreaterThan(0.85)
  expect(stdout).toBe(readFileSync(join(out, 'run.json'), 'utf8'))
  expect(stdout).not.toMatch(/M[ml]"/)
  const [lesion] = JSON.parse(stdout).details.lesions
  expect(lesion.volumePx).toBe(map.voxels.filter(Boolean).length)
  expect(Math.abs(lesion.diameterPx - 32)).toBeLessThan(4)
})
