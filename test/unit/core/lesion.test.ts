import fc from 'fast-check'
import { beforeAll, describe, expect, test } from 'vitest'
import { Compute } from '../../../src/core/compute/compute.ts'
import { checkScan, matchChannels } from '../../../src/core/lesion/compatibility.ts'
import { diceOf, foldsOf } from '../../../src/core/lesion/cross-validate.ts'
import { findLesions, listLesions } from '../../../src/core/lesion/lesions.ts'
import { lesionModelSchema } from '../../../src/core/lesion/model.ts'
import { lesionParameters, STROKE_LABELS } from '../../../src/core/lesion/parameters.ts'
import { planModel, surveyCase } from '../../../src/core/lesion/plan.ts'
import { predictLesions } from '../../../src/core/lesion/segment.ts'
import { predictFromStrokes, prepareForStrokes } from '../../../src/core/lesion/strokes.ts'
import { trainModel } from '../../../src/core/lesion/train.ts'
import { compose, scaling, transformPoint } from '../../../src/core/volume/affine.ts'
import { maskOfLabels, neutralLabel } from '../../../src/core/volume/labels.ts'
import { regrid, resampleLinear, resampleNearest } from '../../../src/core/volume/resample.ts'
import { distance } from '../../../src/core/volume/vector.ts'
import { indexOfOffset, spacingMm, withVoxels } from '../../../src/core/volume/volume.ts'
import { LESION_GRID, lesionCase } from '../../support/lesions.ts'
import { anyGrid, randomMask, SEEDED, volumeOf } from '../../support/volumes.ts'

const compute = new Compute()
const DEFAULTS = lesionParameters.parse({})
const inputOf = ({ flair, t1, mask, labels }) => ({ channels: [flair, t1], mask, labels })
const changed = (input, change) => ({ ...input, channels: input.channels.map(change) })
const mapped = (change) => (volume) => withVoxels(volume, volume.voxels.map(change))

function train(cases, channels = [{ name: 'flair' }, { name: 't1' }]) {
  const plan = planModel(cases.map(surveyCase), channels)
  return trainModel(
    compute,
    plan,
    cases.map((own) => async () => own),
    { trees: 12, seed: 1 },
    () => {},
  )
}

function segment(model, input, parameters = {}) {
  const { probabilities, labels, threshold } = predictLesions(compute, model, input, { ...DEFAULTS, ...parameters })
  return findLesions(probabilities, labels, { ...DEFAULTS, threshold })
}

describe('a model of two channels', () => {
  const unseen = inputOf(lesionCase(9))
  let model, found
  beforeAll(async () => {
    model = await train([1, 2, 3].map((seed) => inputOf(lesionCase(seed))))
    found = segment(model, unseen)
  })
  const agreement = (input) => diceOf(resampleNearest(segment(model, input).map, LESION_GRID).voxels, found.map.voxels)

  test('finds both lesions of a new scan, and not the decoy', () => {
    expect(diceOf(found.map.voxels, unseen.labels.voxels)).toBeGreaterThan(0.88)
    expect(found.lesions).toHaveLength(2)
    expect(model.training.importance.reduce((sum, { share }) => sum + share, 0)).toBeCloseTo(1)
  })

  test('finds nothing in a healthy scan', () => {
    expect(segment(model, inputOf(lesionCase(8, { lesions: false }))).lesions).toEqual([])
  })

  test('does not mind another scale, z-scores, a missing mask or voxels that are not numbers', () => {
    expect(
      agreement(
        changed(
          unseen,
          mapped((value) => 37 * value + 1000),
        ),
      ),
    ).toBeGreaterThan(0.995)
    const zScores = changed(
      unseen,
      mapped((value) => value && (value - 100) / 12),
    )
    expect(agreement({ ...zScores, mask: undefined })).toBeGreaterThan(0.99)
    expect(
      agreement(
        changed(
          unseen,
          mapped((value, offset) => (offset % 997 === 0 ? NaN : value)),
        ),
      ),
    ).toBeGreaterThan(0.97)
  })

  test('gives the same voxels however the axes are stored, and nearly the same at another resolution', () => {
    const turn = {
      axes: [
        [0, 0, -1],
        [1, 0, 0],
        [0, -1, 0],
      ],
      origin: [0, 48, 30],
    }
    const on = (grid, resample) => ({
      ...changed(unseen, (volume) => resample(volume, grid)),
      mask: resampleNearest(unseen.mask, grid),
    })
    expect(
      agreement(on({ dimensions: [31, 57, 49], voxelToLps: compose(LESION_GRID.voxelToLps, turn) }, resampleNearest)),
    ).toBe(1)
    expect(agreement(on(regrid(LESION_GRID, [0.7, 0.7, 1]), resampleLinear))).toBeGreaterThan(0.85)
  })

  test('finds more at a lower threshold, and nothing outside the mask', () => {
    const voxelsAt = (threshold) => segment(model, unseen, { threshold }).lesions[0].voxels
    expect(voxelsAt(0.1)).toBeGreaterThan(voxelsAt(0.8))
    const mask = withVoxels(
      unseen.mask,
      unseen.mask.voxels.map((inside, offset) => (offset % 57 < 28 ? inside : 0)),
    )
    const { voxels } = segment(model, { ...unseen, mask }).map
    expect(voxels.some((label) => label > 0)).toBe(true)
    expect(voxels.every((label, offset) => !label || mask.voxels[offset])).toBe(true)
  })

  test('takes channels by name, and refuses a scan of another kind with the cause', () => {
    expect(matchChannels(model, [undefined, 'flair'])).toEqual([1, 0])
    expect(() => matchChannels(model, ['flair'])).toThrow('takes 2 channels (flair, t1), but 1 was given')
    expect(() => matchChannels(model, [undefined, 't2'])).toThrow('no channel “t2”')
    expect(() => matchChannels(model, ['t1', 't1'])).toThrow('given twice')
    expect(() => checkScan(model, LESION_GRID, ['CT'])).toThrow('not CT, but the scan is CT')
    expect(() => checkScan(model, { ...LESION_GRID, dimensions: [57, 49, 1] }, [])).toThrow('a 2D picture')
    expect(() => checkScan(model, { ...LESION_GRID, voxelToLps: scaling([0.001, 0.001, 0.001]) }, [])).toThrow(
      '0.0010 mm',
    )
  })

  test('is refused if a tree or a feature points at nothing', () => {
    const withFirst = (changes) =>
      lesionModelSchema.safeParse({ ...model, passes: [{ ...model.passes[0], ...changes }] })
    const { groups, trees } = model.passes[0]
    expect(withFirst({}).success).toBe(true)
    expect(withFirst({ groups: groups.slice(0, 1) }).error.message).toContain('a broken tree')
    expect(withFirst({ trees: [{ ...trees[0], nodes: trees[0].nodes.subarray(0, 2) }] }).success).toBe(false)
    for (const wrong of [{ index: 2 }, { level: 0 }, { source: 'probability' }]) {
      expect(withFirst({ groups: groups.with(0, { ...groups[0], ...wrong }) }).error.message).toContain(
        'an unknown feature',
      )
    }
  })
})

test('several classes keep their label numbers, even from one case', async () => {
  const model = await train([inputOf(lesionCase(1, { core: true }))])
  const unseen = inputOf(lesionCase(2, { core: true }))
  const { map } = segment(model, unseen)
  for (const label of [1, 5]) {
    expect(diceOf(maskOfLabels(map, [label]).voxels, maskOfLabels(unseen.labels, [label]).voxels)).toBeGreaterThan(0.7)
  }
})

test('cross-validation keeps the cases of a patient together', () => {
  expect(foldsOf(['a', 'b', 'a', 'c', 'b'], 2)).toEqual([0, 1, 0, 0, 1])
  expect(() => foldsOf(['a', 'a'], 5)).toThrow('at least two patients')
})

test('CT keeps its Hounsfield units', async () => {
  const asCt = (seed, shift = 0) => {
    const { t1, labels, mask } = lesionCase(seed)
    return { channels: [mapped((value) => (value ? value - 60 + shift : -1000))(t1)], labels, mask }
  }
  const model = await train([asCt(1), asCt(2)], [{ name: 'ct', modality: 'CT' }])
  const dice = (shift) => diceOf(segment(model, asCt(3, shift)).map.voxels, asCt(3).labels.voxels)
  expect(dice(0)).toBeGreaterThan(0.7)
  expect(dice(200)).toBeLessThan(dice(0) - 0.2)
})

test('strokes on one lesion find the other, and need both kinds', () => {
  const truth = inputOf(lesionCase(4))
  const scan = prepareForStrokes(compute, truth, ['MR', 'MR'])
  const strokes = (background) => ({
    ...volumeOf(LESION_GRID, Uint8Array, ([i, j, k]) => {
      if (k !== 15 || Math.abs(i - 28) > 4) return 0
      return Math.abs(j - 24) < 3 ? 1 : Math.abs(j - 33) < 2 ? background : 0
    }),
    labels: STROKE_LABELS,
  })
  expect(predictFromStrokes(compute, scan, strokes(0))).toBeUndefined()
  const { probabilities, labels, threshold } = predictFromStrokes(compute, scan, strokes(2))
  const { map, lesions } = findLesions(probabilities, labels, { ...DEFAULTS, threshold })
  expect(lesions).toHaveLength(2)
  expect(diceOf(map.voxels, truth.labels.voxels)).toBeGreaterThan(0.75)
})

test('a lesion has the diameter that all pairs of its voxels give, and a position inside it', () => {
  fc.assert(
    fc.property(anyGrid(2, 7), fc.integer(), (grid, seed) => {
      const map = { ...randomMask(grid, seed, 0.8), labels: [neutralLabel(1)] }
      const lesions = listLesions(map)
      fc.pre(lesions.length === 1)
      const points = [...map.voxels.keys()]
        .filter((offset) => map.voxels[offset])
        .map((offset) => transformPoint(grid.voxelToLps, indexOfOffset(grid, offset)))
      const longest = Math.max(...points.map((a) => Math.max(...points.map((b) => distance(a, b)))))
      expect(lesions[0].diameterMm).toBeCloseTo(longest + Math.min(...spacingMm(grid)))
      expect(lesions[0].voxels).toBe(points.length)
      expect(points).toContainEqual(lesions[0].positionLps)
    }),
    SEEDED,
  )
})
