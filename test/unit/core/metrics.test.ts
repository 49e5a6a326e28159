import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { Compute } from '../../../src/core/compute/compute.ts'
import { distanceMm } from '../../../src/core/filters/distance.ts'
import { survey } from '../../../src/core/metrics/alignment.ts'
import { compareMaps } from '../../../src/core/metrics/comparison.ts'
import { findConsensus } from '../../../src/core/metrics/consensus.ts'
import { formatFigure, metricsIn } from '../../../src/core/metrics/definitions.ts'
import { pairLabels } from '../../../src/core/metrics/pairing.ts'
import { seededRandom } from '../../../src/core/random.ts'
import { scaling, transformPoint } from '../../../src/core/volume/affine.ts'
import { crop } from '../../../src/core/volume/box.ts'
import { neutralLabel, presentLabels } from '../../../src/core/volume/labels.ts'
import { canonicalGrid } from '../../../src/core/volume/orientation.ts'
import { resampleNearest } from '../../../src/core/volume/resample.ts'
import { quantile } from '../../../src/core/volume/statistics.ts'
import { distance } from '../../../src/core/volume/vector.ts'
import { indexOfOffset } from '../../../src/core/volume/volume.ts'
import { anyGrid, randomMask, SEEDED, UNEVEN_GRID, volumeOf } from '../../support/volumes.ts'

const compute = new Compute()
const asMap = (volume) => survey({ labels: presentLabels(volume.voxels).map(neutralLabel), ...volume })
const drawn = (valueAt, grid = UNEVEN_GRID) => volumeOf(grid, Uint16Array, (index) => Number(valueAt(index)))
const compare = (a, b, options = {}) => compareMaps(compute, asMap(a), asMap(b), options)
const named = (value, name) => ({ ...neutralLabel(value), name })

function boundaryPoints(mask) {
  const indices = [...mask.voxels.keys()]
    .filter((offset) => mask.voxels[offset])
    .map((offset) => indexOfOffset(mask, offset))
  const inside = new Set(indices.map(String))
  return indices
    .filter((index) =>
      [0, 1, 2].some((axis) => [-1, 1].some((step) => !inside.has(String(index.with(axis, index[axis] + step))))),
    )
    .map((index) => transformPoint(mask.voxelToLps, index))
}

describe('comparison', () => {
  test('surface distances equal those of a search over all pairs, in any storage order', () => {
    fc.assert(
      fc.property(anyGrid(3, 7), fc.nat(), (grid, seed) => {
        const [a, b] = [randomMask(grid, seed, 0.9), randomMask(grid, seed + 1, 0.4)]
        const [p, q] = [boundaryPoints(a), boundaryPoints(b)]
        const directed = (from, to) => Float64Array.from(from, (x) => Math.min(...to.map((y) => distance(x, y)))).sort()
        const [there, back] = [directed(p, q), directed(q, p)]
        const [row] = compare(a, resampleNearest(b, canonicalGrid(grid))).labels
        expect(row.hausdorffMm).toBeCloseTo(Math.max(...there, ...back), 4)
        expect(row.hd95Mm).toBeCloseTo(Math.max(quantile(there, 0.95), quantile(back, 0.95)), 4)
        expect(row.assdMm).toBeCloseTo([...there, ...back].reduce((sum, mm) => sum + mm) / (p.length + q.length), 4)
      }),
      SEEDED,
    )
  })

  test('and those of a distance map, for a few voxels far apart', () => {
    fc.assert(
      fc.property(anyGrid(12, 45), fc.nat(), (grid, seed) => {
        const [a, b] = [randomMask(grid, seed, 0.02), randomMask(grid, seed + 1, 0.001)]
        fc.pre(b.voxels.includes(1))
        const directed = (from, to) =>
          compute.scratch(() => distanceMm(compute, to).voxels.filter((_, at) => from.voxels[at]))
        const all = [...directed(a, b), ...directed(b, a)]
        expect(compare(a, b).labels[0].assdMm).toBeCloseTo(all.reduce((sum, mm) => sum + mm) / all.length, 4)
      }),
      { ...SEEDED, numRuns: 20 },
    )
  })

  test('distances on a sheared grid are true ones', () => {
    const grid = {
      dimensions: [9, 40, 12],
      voxelToLps: {
        axes: [
          [1, 0, 0],
          [0, 0.5, 0],
          [0, -1, 2],
        ],
        origin: [0, 0, 0],
      },
    }
    const [a, b] = ['4,2,1', '4,30,11'].map((spot) => drawn((index) => String(index) === spot, grid))
    expect(compare(a, b).labels[0].hausdorffMm).toBeCloseTo(Math.hypot(14 - 10, 20), 4)
  })

  test('overlap and volume follow their definitions', () => {
    const { labels, slices } = compare(
      drawn(([i]) => i < 4),
      drawn(([i]) => i >= 1 && i < 7),
      { slices: true },
    )
    const chance = (4 * 6 + 9 * 7) / 13 ** 2
    expect(labels[0]).toMatchObject({
      dice: 0.6,
      jaccard: 3 / 7,
      sensitivity: 0.75,
      precision: 0.5,
      kappa: expect.closeTo((9 / 13 - chance) / (1 - chance), 9),
      referenceMl: expect.closeTo((4 * 63 * 0.7 * 1.1 * 2.5) / 1000, 9),
      volumeDifferencePercent: expect.closeTo(50, 9),
    })
    expect(slices[6]).toEqual({ slice: 7, both: 27, onlyReference: 9, onlyTest: 27 })
  })

  test("what lies outside the reference's grid counts against the test", () => {
    const whole = drawn(() => 1)
    const [row] = compare(crop(whole, { start: [0, 0, 0], end: [13, 9, 2] }), whole).labels
    expect(row).toMatchObject({ sensitivity: 1, precision: 2 / 7, hausdorffMm: 12.5 })
  })

  test('a 2D image has an outline as its boundary', () => {
    const grid = { dimensions: [21, 21, 1], voxelToLps: scaling([1, 1, 1]) }
    const square = (half) => drawn(([i, j]) => Math.max(Math.abs(i - 10), Math.abs(j - 10)) <= half, grid)
    expect(compare(square(8), square(5)).labels[0].assdMm).toBeGreaterThan(3)
  })

  test('a label missing on one side is named as such, and no figure is NaN', () => {
    const { labels } = compare(
      drawn(([i]) => (i < 3 ? 1 : 2)),
      drawn(([i]) => (i < 3 ? 1 : 300)),
      { lesions: true },
    )
    expect(labels.map(({ label, missing, dice }) => [label, missing, dice])).toEqual([
      [1, undefined, 1],
      [2, 'test', 0],
      [300, 'reference', 0],
    ])
    expect(labels[1]).toMatchObject({ hausdorffMm: null, precision: null, sensitivity: 0 })
    expect(labels.flatMap((row) => metricsIn(labels).map((metric) => formatFigure(row, metric))).join()).not.toMatch(
      /NaN|Inf/,
    )
  })

  test('labels can be merged', () => {
    const pairs = [{ reference: [1], test: [4, 5] }]
    expect(
      compare(
        drawn(([i]) => i < 6),
        drawn(([i]) => (i < 3 ? 4 : i < 6 && 5)),
        { pairs },
      ).labels,
    ).toMatchObject([{ dice: 1 }])
  })

  test('segmentations of different places are refused or warned of', () => {
    const moved = (mm) => drawn(() => 1, { ...UNEVEN_GRID, voxelToLps: scaling([0.7, 1.1, 2.5], [mm, mm, mm]) })
    expect(compare(moved(0), moved(50)).warnings.join()).toContain('No structure overlaps')
    expect(() => compare(moved(0), moved(5000))).toThrow('far apart')
  })

  test('lesions are counted as found, missed and false', () => {
    const spots = (...columns) => drawn(([i, j, k]) => columns.includes(i) && j === 4 && k === 3)
    expect(compare(spots(0, 2, 5), spots(0, 1, 2, 8, 11), { lesions: true }).labels[0]).toMatchObject({
      referenceLesions: 3,
      testLesions: 3,
      missedLesions: 1,
      falseLesions: 2,
      lesionF1: expect.closeTo(4 / 9, 9),
    })
  })
})

test('labels are paired by name before number, and a black-and-white mask with the only label', () => {
  expect(
    pairLabels([named(1, 'Femur'), named(3, 'Tibia'), named(5, 'Patella')], [named(1, 'tibia'), neutralLabel(5)]),
  ).toEqual([
    { reference: [1], test: [] },
    { reference: [3], test: [1] },
    { reference: [5], test: [5] },
  ])
  expect(pairLabels([neutralLabel(255)], [named(1, 'Lesion')])).toEqual([{ reference: [255], test: [1] }])
})

describe('consensus', () => {
  const grid = { ...UNEVEN_GRID, dimensions: [40, 30, 20] }
  const truth = drawn(([i]) => Math.floor(i / 14), grid)
  const rater = (accuracy, seed) => {
    const random = seededRandom(seed)
    return {
      ...truth,
      voxels: truth.voxels.map((value) => (random() < accuracy ? value : (value + 1 + Math.floor(2 * random())) % 3)),
    }
  }

  test("STAPLE finds each rater's accuracy, and is not outvoted by poor ones", () => {
    const accuracies = [0.98, 0.95, 0.6, 0.55, 0.5]
    const { consensus, labels } = findConsensus(accuracies.map((accuracy, seed) => asMap(rater(accuracy, seed))))
    for (const { sensitivity } of labels)
      sensitivity.forEach((value, index) => expect(Math.abs(value - accuracies[index])).toBeLessThan(0.02))
    expect(compare(truth, consensus).labels[0].dice).toBeGreaterThan(0.97)
  })

  test('a structure that only one of three drew is left out', () => {
    const extra = { ...truth, voxels: truth.voxels.map((value, at) => (at < 5 ? 7 : value)) }
    expect(findConsensus([truth, extra, truth].map(asMap)).consensus.voxels).toEqual(Uint8Array.from(truth.voxels))
  })

  test('pairwise Dice is that of a comparison, whatever the numbering and grid', () => {
    const [a, b, c] = [1, 2, 3].map((seed) => ({ ...rater(0.9, seed), labels: [named(1, 'Femur'), named(2, 'Tibia')] }))
    const flipped = resampleNearest(c, { ...grid, voxelToLps: scaling([-0.7, 1.1, 2.5], [-20 + 39 * 0.7, 14, 33]) })
    const renumbered = {
      ...flipped,
      voxels: flipped.voxels.map((value) => value && 3 - value),
      labels: [named(1, 'Tibia'), named(2, 'Femur')],
    }
    const { labels } = findConsensus([a, b, renumbered].map(asMap))
    expect(labels[0].pairwiseDice[0]).toEqual([1, compare(a, b).labels[0].dice, compare(a, c).labels[0].dice])
  })
})
