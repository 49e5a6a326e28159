import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Compute } from '../../../src/core/compute/compute.ts'
import { fitFcm } from '../../../src/core/fcm/fit.ts'
import { otsuThresholds } from '../../../src/core/filters/otsu.ts'
import { normal, seededRandom } from '../../../src/core/random.ts'
import { scaling } from '../../../src/core/volume/affine.ts'
import { lowestDice } from '../../support/dice.ts'
import { anyGrid, SEEDED, volumeOf } from '../../support/volumes.ts'

const compute = new Compute()

function stripes(grid, sigma, slope) {
  const random = seededRandom(5)
  const tissue = ([i, j, k]) => 1 + ((i + j + k) % 3)
  const gain = ([, j]) => 1 + slope * (j / grid.dimensions[1] - 0.5)
  const image = volumeOf(
    grid,
    Float32Array,
    (index) => 50 * tissue(index) * gain(index) + sigma * normal(random),
  ).voxels
  return {
    mask: volumeOf(grid, Uint8Array, tissue),
    image,
    centres: [40, 110, 140],
    q: 2,
    sigmaMm: 8,
    maxIterations: 40,
  }
}

test('J never rises after an update of memberships, centres or bias', () => {
  fc.assert(
    fc.property(anyGrid(3, 14), fc.constantFrom(1.6, 2, 3), (grid, q) => {
      const { objectives } = compute.scratch(() => fitFcm(compute, { ...stripes(grid, 12, 0.4), q }))
      objectives.slice(1).forEach((value, index) => expect(value).toBeLessThanOrEqual(objectives[index] * (1 + 1e-4)))
    }),
    SEEDED,
  )
})

test('it recovers centres and bias, whose mean of 1 makes them unique', () => {
  const problem = stripes({ dimensions: [60, 120, 1], voxelToLps: scaling([1, 1, 1]) }, 2, 0.5)
  const fit = fitFcm(compute, problem)
  fit.centres.forEach((centre, k) => expect(centre / (50 * (k + 1))).toBeCloseTo(1, 1))
  expect(fit.bias().voxels[60 * 90 + 30]).toBeCloseTo(1.125, 1)
  expect(lowestDice(fit.labels().voxels, problem.mask.voxels, [1, 2, 3])).toBeGreaterThan(0.999)
})

test('with no bias yet, memberships are those of plain fuzzy c-means', () => {
  const problem = {
    ...stripes({ dimensions: [7, 5, 3], voxelToLps: scaling([1, 2, 3]) }, 20, 0),
    q: 1.6,
    maxIterations: 1,
  }
  const { voxels } = fitFcm(compute, problem).membership(1)
  problem.image.forEach((value, at) => {
    const weights = problem.centres.map((centre) => Math.abs(value - centre) ** (-2 / 0.6))
    expect(voxels[at]).toBeCloseTo(weights[1] / (weights[0] + weights[1] + weights[2]), 3)
  })
})

test("Otsu's thresholds fall between three groups", () => {
  const { image } = stripes({ dimensions: [30, 30, 3], voxelToLps: scaling([1, 1, 1]) }, 14, 0)
  const [low, high] = otsuThresholds(image.sort())
  expect(Math.max(Math.abs(low - 75), Math.abs(high - 125))).toBeLessThan(4)
})
