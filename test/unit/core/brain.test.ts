import { beforeAll, describe, expect, test } from 'vitest'
import { placeChannel } from '../../../src/core/brain/channels.ts'
import { syntheticHead } from '../../../src/core/brain/demo/scan.ts'
import { checkExtraction, extractBrain } from '../../../src/core/brain/extraction/extract.ts'
import { fitBrain } from '../../../src/core/brain/fit.ts'
import { BRAIN_METHODS } from '../../../src/core/brain/methods/list.ts'
import { BRAIN_MODEL_FORMAT } from '../../../src/core/brain/model.ts'
import { BRAIN_MAPS, brainParametersSchema } from '../../../src/core/brain/parameters.ts'
import { prepareBrain } from '../../../src/core/brain/prepare.ts'
import { segmentBrain } from '../../../src/core/brain/segment.ts'
import { Compute } from '../../../src/core/compute/compute.ts'
import { smooth } from '../../../src/core/filters/gaussian.ts'
import { compose, rotation, scaling, transformPoint } from '../../../src/core/volume/affine.ts'
import { boundingBox, crop, growBox } from '../../../src/core/volume/box.ts'
import { maskAbove } from '../../../src/core/volume/labels.ts'
import { regrid, resampleLinear, resampleNearest } from '../../../src/core/volume/resample.ts'
import { distance, norm } from '../../../src/core/volume/vector.ts'
import { indexOfOffset, voxelVolumeMl, withVoxels } from '../../../src/core/volume/volume.ts'
import { readModelFile } from '../../../src/formats/model-file.ts'
import { readScan } from '../../../src/formats/read.ts'
import { resourcePath } from '../../../src/native-worker/resources.ts'
import { dice, lowestDice } from '../../support/dice.ts'
import { sharedData } from '../../support/files.ts'
import { ballImage } from '../../support/scans.ts'

const compute = new Compute()
const TISSUES = [1, 2, 3]
const { images, labels: truth } = syntheticHead([1.9, 2, 2.4], ['t1', 't2', 'flair'])
const brainMask = maskAbove(truth, 0)
const changed = (volume, change) => withVoxels(volume, Float32Array.from(volume.voxels, change))
const extract = (image) => compute.scratch(() => extractBrain(compute, image))
let model

beforeAll(async () => (model = await readModelFile(resourcePath('brain.model'), BRAIN_MODEL_FORMAT)))

function segment(channels, parameters = {}, task = {}) {
  const complete = {
    channels,
    model,
    mask: brainMask,
    maskOrigin: 'given',
    maps: [],
    parameters: brainParametersSchema.parse(parameters),
    ...task,
  }
  const kept = (volume) => ({ ...volume, voxels: volume.voxels.slice() })
  return compute.scratch(() => {
    const { labels, maps, ...rest } = segmentBrain(compute, complete, () => {})
    return { ...rest, labels: kept(labels), maps: Array.from(maps, (map) => ({ ...map, volume: kept(map.volume) })) }
  })
}

describe('tissues', () => {
  test.each(BRAIN_METHODS)('%s finds them, and converges', (method) => {
    const { labels, details, warnings } = segment([images.t1], { method })
    expect(lowestDice(labels.voxels, truth.voxels, TISSUES)).toBeGreaterThan(
      ['em', 'gmm-icm'].includes(method) ? 0.85 : 0.9,
    )
    expect(details.convergence.converged).toBe(true)
    expect(warnings).toEqual([])
  })

  test.each(['otsu', 'kmeans'])('a start by %s ends where the anatomical one does', (start) => {
    const [usual, other] = [{}, { start }].map(
      (parameters) => segment([images.t1], { method: 'hmrf', ...parameters }).labels.voxels,
    )
    expect(lowestDice(usual, other, TISSUES)).toBeGreaterThan(0.98)
  })

  test.each(['t2', 'flair'])('they are named by anatomy on %s', (contrast) => {
    const { labels, details } = segment([images[contrast]])
    expect(details.contrast).toBe(contrast)
    expect(lowestDice(labels.voxels, truth.voxels, TISSUES)).toBeGreaterThan(0.8)
  })

  test.each([
    ['t1', 't2', 3],
    ['t2', 't1', 3],
    ['t2', 'flair', 4],
  ])('a %s that was taken for a %s ends as if it had been named, after %i fits', (contrast, guess, count) => {
    const fitFrom = (start, asked) =>
      compute.scratch(() => {
        let fits = 0
        const { brain, fit } = fitBrain({
          compute,
          brain: prepareBrain(compute, [images[contrast]], brainMask, start),
          model,
          parameters: brainParametersSchema.parse({ method: 'em', contrast: asked }),
          onIteration: ({ length }) => (fits += Number(length === 1)),
        })
        return { contrast: brain.contrast, labels: fit.labels().voxels.slice(), fits }
      })
    const mended = fitFrom(guess, 'auto')
    expect([mended.contrast, mended.fits]).toEqual([contrast, count])
    expect(lowestDice(mended.labels, fitFrom(contrast, contrast).labels, TISSUES)).toBe(1)
  })

  test('the order of storage changes no label', () => {
    const [nx, ny, nz] = truth.dimensions
    const sagittal = {
      dimensions: [ny, nz, nx],
      voxelToLps: compose(truth.voxelToLps, {
        axes: [
          [0, 1, 0],
          [0, 0, -1],
          [-1, 0, 0],
        ],
        origin: [nx - 1, 0, nz - 1],
      }),
    }
    const turned = segment([resampleNearest(images.t1, sagittal)], {}, { mask: resampleNearest(brainMask, sagittal) })
    expect(lowestDice(resampleNearest(turned.labels, truth).voxels, segment([images.t1]).labels.voxels, TISSUES)).toBe(
      1,
    )
  })

  test('a coil that doubles the signal towards the rim is found as bias', () => {
    const coil = (at) => 1 + (norm(transformPoint(truth.voxelToLps, indexOfOffset(truth, at))) / 75) ** 2
    const { labels, details, maps } = segment(
      [changed(images.t1, (value, at) => value * coil(at))],
      {},
      { maps: ['bias'] },
    )
    expect(details.contrast).toBe('t1')
    expect(lowestDice(labels.voxels, truth.voxels, TISSUES)).toBeGreaterThan(0.9)
    expect(maps[0].range[1] / maps[0].range[0]).toBeGreaterThan(1.8)
  })

  test('z-scores and NaN are segmented, and counted', () => {
    const { labels, warnings } = segment([
      changed(images.t1, (value, at) => (at % 997 === 0 ? NaN : (value - 420) / 140)),
    ])
    expect(lowestDice(labels.voxels, truth.voxels, TISSUES)).toBeGreaterThan(0.9)
    expect(warnings.join()).toMatch(/\d+ voxels in the brain are NaN.*\d+ voxels in the brain are negative/)
  })

  test.each([0, 1, 2])('a single slice across axis %i is segmented', (axis) => {
    const box = { start: [0, 0, 0].with(axis, 52), end: truth.dimensions.with(axis, 53) }
    const { labels } = segment([crop(images.t1, box)], {}, { mask: crop(brainMask, box) })
    expect(lowestDice(labels.voxels, crop(truth, box).voxels, TISSUES)).toBeGreaterThan(0.85)
  })

  test('the maps fit together: fractions add up to the mask and the volumes, and image = model x bias + residual', () => {
    const { maps, details } = segment([images.t1], {}, { maps: BRAIN_MAPS })
    const map = (name) => maps.find((found) => found.name === name).volume.voxels
    const fractions = ['csf', 'grey', 'white'].map((name) => map(`probability-${name}`))
    const [modelled, bias, residual] = ['bias-removed', 'bias', 'residual'].map(map)
    const worst = (error) =>
      brainMask.voxels.reduce((largest, inside, at) => Math.max(largest, Math.abs(error(at, inside))), 0)
    expect(worst((at, inside) => fractions[0][at] + fractions[1][at] + fractions[2][at] - inside)).toBeLessThan(1e-4)
    expect(worst((at, inside) => modelled[at] * bias[at] + residual[at] - inside * images.t1.voxels[at])).toBeLessThan(
      0.01,
    )
    expect(fractions[1].reduce((sum, value) => sum + value) * voxelVolumeMl(truth)).toBeCloseTo(
      details.fractionVolumesMl[1],
      1,
    )
  })

  test('a brain of impossible size, or of two tissues, is refused by name', () => {
    const doubled = (volume) => ({ ...volume, voxelToLps: compose(scaling([2, 2, 2]), volume.voxelToLps) })
    expect(() => segment([doubled(images.t1)], { contrast: 't1' }, { mask: doubled(brainMask) })).toThrow(
      /a brain of \d+ ml is impossible/,
    )
    expect(() => segment([changed(truth, (label) => (label === 3 ? 200 : 100))], { contrast: 't1' })).toThrow(
      'does not hold three tissues',
    )
  })
})

describe('a whole head', () => {
  test.each(['t1', 't2', 'flair'])('the brain is found on %s', (contrast) => {
    const found = extract(images[contrast])
    expect(found.head).toBeDefined()
    expect(checkExtraction(found)).toEqual([])
    expect(dice(found.mask.voxels, brainMask.voxels, 1)).toBeGreaterThan(0.9)
  })

  test.each(['t1', 't2'])('a stripped %s is taken as it is', (contrast) => {
    const { mask, head } = extract(changed(images[contrast], (value, at) => value * brainMask.voxels[at]))
    expect(head).toBeUndefined()
    expect(dice(mask.voxels, brainMask.voxels, 1)).toBeGreaterThan(0.999)
  })

  test('a slab between empty slices is not taken for a small head', () => {
    const slab = (volume) => changed(volume, (value, at) => (Math.abs(pointOf(at)[2] - 10) < 32 ? value : 0))
    expect(dice(extract(slab(images.t1)).mask.voxels, slab(brainMask).voxels, 1)).toBeGreaterThan(0.88)
  })

  test("a head of an infant's size is found", async (context) => {
    const read = async (name) => (await readScan({ path: sharedData(context, `brain/ibsr18/IBSR_02/${name}`) })).volume
    const [image, mask] = [await read('t1.nii.gz'), await read('mask.nii.gz')]
    const found = extract({ ...image, voxelToLps: compose(scaling([0.6, 0.6, 0.6]), image.voxelToLps) })
    expect(dice(found.mask.voxels, maskAbove(mask, 0).voxels, 1)).toBeGreaterThan(0.95)
  })

  test("a stripped brain of a template's size is taken as it is", async (context) => {
    const { volume } = await readScan({ path: sharedData(context, 'lesion/ms_mslesseg/P14/t1.nii.gz') })
    expect(extract(volume).head).toBeUndefined()
  })

  test('a blurred head that is cut close to the brain does not leak into the neck', async (context) => {
    const [image, mask] = await Promise.all(
      ['t1', 'mask'].map(
        async (name) => (await readScan({ path: sharedData(context, `brain/ibsr18/IBSR_01/${name}.nii.gz`) })).volume,
      ),
    )
    const box = boundingBox(image)
    const found = extract(smooth(compute, crop(image, box), 1.3)).mask
    expect(dice(found.voxels, maskAbove(crop(mask, box), 0).voxels, 1)).toBeGreaterThan(0.95)
  })

  const pointOf = (at) => transformPoint(truth.voxelToLps, indexOfOffset(truth, at))

  test('a flat, blurred, closely cut head over a neck coil does not leak', () => {
    const shaded = changed(images.t1, (value, at) => value ** 0.6 * Math.exp(-pointOf(at)[2] / 80))
    const box = growBox(boundingBox(brainMask), truth, 8)
    const found = extract(smooth(compute, crop(shaded, box), 1.5)).mask
    expect(dice(found.voxels, crop(brainMask, box).voxels, 1)).toBeGreaterThan(0.9)
  })

  test.each(['t1', 't2', 'flair'])('an orbit that a thick nerve joins to the brain is left out on %s', (contrast) => {
    const fromOrbitMm = (at) => distance(pointOf(at), [22, -50, -64])
    const inNerve = ([x, y, z]) => Math.hypot(x - 22, y + 50) < 7 && z > -64 && z < -10
    const joined = changed(images[contrast], (value, at) =>
      fromOrbitMm(at) < 16 || inNerve(pointOf(at)) ? 520 : fromOrbitMm(at) < 21 ? 50 : value,
    )
    const { voxels } = extract(joined).mask
    expect(voxels.some((inside, at) => inside && fromOrbitMm(at) < 12)).toBe(false)
    expect(dice(voxels, brainMask.voxels, 1)).toBeGreaterThan(0.9)
  })

  test('a head that lies on its face is found, if the file does not say how it lies', () => {
    const voxelToLps = compose(rotation([Math.PI / 2, 0, 0]), truth.voxelToLps)
    const { mask } = extract({ ...images.t1, voxelToLps, orientationUnknown: true })
    expect(dice(mask.voxels, extract(images.t1).mask.voxels, 1)).toBeGreaterThan(0.98)
  })

  test('a skull that is in part as bright as the brain brings a warning', () => {
    const bridged = changed(images.t1, (value, at) =>
      pointOf(at)[0] > 50 && truth.voxels[at] < 2 ? value + 450 : value,
    )
    expect(checkExtraction(extract(bridged)).join()).toMatch(/mask may be wrong/)
  })

  test('real-valued inversion recovery, whose bone is not dark, needs a mask', async (context) => {
    const { volume } = await readScan({ path: sharedData(context, 'brain/mrbrains13/1/t1_ir.nii.gz') })
    expect(() => checkExtraction(extract(volume))).toThrow('give a brain mask')
  })

  test('it gets a class for the scalp', () => {
    const { mask, head } = extract(images.t1)
    const { voxels } = segment([images.t1], { wholeHead: true }, { mask, head }).labels
    expect(lowestDice(voxels, truth.voxels, [2, 3])).toBeGreaterThan(0.8)
    const fat = images.t1.voxels
      .keys()
      .filter((at) => images.t1.voxels[at] > 720)
      .toArray()
    expect(fat.filter((at) => voxels[at] === 4).length / fat.length).toBeGreaterThan(0.95)
  })

  test('a ball is no head', () => {
    const ball = { ...ballImage(), voxelToLps: scaling([3, 3.6, 7.5]) }
    expect(() => segment([ball], {}, { mask: extract(ball).mask, maskOrigin: 'extracted' })).toThrow(
      'does not seem to show a head',
    )
  })
})

describe('another channel', () => {
  const moved = (volume, movement) => ({ ...volume, voxelToLps: compose(movement, volume.voxelToLps) })
  const place = (channel) => compute.scratch(() => placeChannel(compute, channel, images.t1, brainMask, true))
  const errorOf = ({ voxels }) =>
    Math.sqrt(
      voxels.reduce((sum, value, at) => sum + (brainMask.voxels[at] && (value - images.t2.voxels[at]) ** 2), 0) /
        voxels.length,
    )

  test('is left alone if the patient lay still', () => {
    const { volume, warnings } = place(images.t2)
    expect([errorOf(volume), warnings]).toEqual([0, []])
  })

  test.each([[[4, -3, 5]], [[60, 90, -140]]])('is turned back by 7 degrees and moved back by %j mm', (shift) => {
    const coarse = resampleLinear(images.t2, regrid(truth, [2.2, 2.2, 3]))
    const { volume, warnings } = place(moved(coarse, compose(scaling([1, 1, 1], shift), rotation([0.1, -0.04, 0.06]))))
    expect(errorOf(volume)).toBeLessThan(1.15 * errorOf(resampleLinear(coarse, truth)))
    expect(warnings[0]).toMatch(/was aligned/)
    expect(lowestDice(segment([images.t1, volume]).labels.voxels, truth.voxels, TISSUES)).toBeGreaterThan(0.88)
  })

  test('may miss a part of the brain, but not most of it', () => {
    const from = (k) => crop(images.t2, { start: [0, 0, k], end: truth.dimensions })
    expect(place(from(30)).warnings.join()).toMatch(/misses \d+\.\d% of the brain/)
    expect(() => place(from(55))).toThrow(/covers only|does not line up/)
  })
})
