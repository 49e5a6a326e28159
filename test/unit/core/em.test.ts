import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Compute } from '../../../src/core/compute/compute.ts'
import { DEFAULT_BIAS } from '../../../src/core/em/bias-field.ts'
import { expectation } from '../../../src/core/em/expectation.ts'
import { fitEm, potts } from '../../../src/core/em/fit.ts'
import { iteratedConditionalModes, meanField, simultaneousModes } from '../../../src/core/em/label-updates.ts'
import { buildLattice, siteOf } from '../../../src/core/em/lattice.ts'
import { gather, gatherInto, planeAt, scatter } from '../../../src/core/em/planes.ts'
import { logPriorPlanes } from '../../../src/core/em/priors.ts'
import { resize } from '../../../src/core/filters/resize.ts'
import { normal, seededRandom } from '../../../src/core/random.ts'
import { scaling, transformPoint, transformVector } from '../../../src/core/volume/affine.ts'
import { regrid } from '../../../src/core/volume/resample.ts'
import { norm, subtract } from '../../../src/core/volume/vector.ts'
import { indexOfOffset, spacingMm } from '../../../src/core/volume/volume.ts'
import { anyGrid, randomMask, SEEDED, volumeOf } from '../../support/volumes.ts'

const compute = new Compute()
const gaussian = (mean, sigma, weight = 1 / 3) => ({ weight, mean: [mean], covariance: [[sigma ** 2]] })

test('a sweep gives the posterior of its equation, for two channels, a prior and either neighbourhood', () => {
  const classes = [
    {
      weight: 0.3,
      mean: [4, 6],
      covariance: [
        [4, 1],
        [1, 2],
      ],
    },
    {
      weight: 0.7,
      mean: [6, 5],
      covariance: [
        [1, -0.5],
        [-0.5, 3],
      ],
    },
  ]
  const interaction = [
    [0.4, -0.1],
    [-0.1, 0.2],
  ]
  const density = ({ mean, covariance: [[a, b], [, d]] }, x, y) => {
    const [u, v, determinant] = [x - mean[0], y - mean[1], a * d - b * b]
    return Math.exp((-0.5 * (d * u * u - 2 * b * u * v + a * v * v)) / determinant) / Math.sqrt(determinant)
  }
  fc.assert(
    fc.property(anyGrid(1, 9), fc.nat(), fc.constantFrom(6, 26), (grid, seed, neighbourhood) => {
      const random = seededRandom(seed)
      const mask = randomMask(grid, seed + 1, random())
      const pair = (low, span) => [0, 1].map(() => volumeOf(grid, Float32Array, () => low + span * random()).voxels)
      const [channels, prior, before] = [pair(2, 6), pair(0.01, 1), pair(0, 1)]
      const lattice = buildLattice(compute, mask, neighbourhood)
      const next = gather(compute, lattice, before)
      const model = { classes, interaction, mixtures: [], logPrior: logPriorPlanes(compute, lattice, prior) }
      expectation(compute, lattice, gather(compute, lattice, channels), model, {
        state: gather(compute, lattice, before),
        next,
      })

      const inside = [...mask.voxels.keys()].filter((offset) => mask.voxels[offset])
      const nearestMm = Math.min(...spacingMm(grid).filter((_, axis) => grid.dimensions[axis] > 1))
      const found = scatter(compute, lattice, planeAt(lattice, next, 0)).voxels
      for (const i of inside.slice(-60)) {
        const odds = classes.map((tissue, k) => {
          let field = 0
          for (const j of inside) {
            const step = subtract(indexOfOffset(grid, j), indexOfOffset(grid, i))
            if (i === j || norm(step) > (neighbourhood === 6 ? 1.1 : 1.8)) continue
            // The grids are not sheared, so a step and its mirror images are equally long.
            field +=
              (nearestMm / norm(transformVector(grid.voxelToLps, step))) *
              (interaction[k][0] * before[0][j] + interaction[k][1] * before[1][j])
          }
          return tissue.weight * prior[k][i] * density(tissue, channels[0][i], channels[1][i]) * Math.exp(field)
        })
        expect(found[i]).toBeCloseTo(odds[0] / (odds[0] + odds[1]), 4)
      }
    }),
    SEEDED,
  )
})

/** Three wavy layers with means 40, 80 and 120 under a smooth gain. */
function phantom({ sigma, gain = 0, dimensions = [50, 44, 20] }) {
  const grid = { dimensions, voxelToLps: scaling([2, 2.5, 4], [-50, -55, -40]) }
  const random = seededRandom(3)
  const tissue = ([i, j, k]) => Math.floor((i + 3 * Math.sin(j / 4) + k + 9) / 6) % 3
  const logGain = (index) => gain * Math.sin(transformPoint(grid.voxelToLps, index)[1] / 45)
  const image = volumeOf(
    grid,
    Float32Array,
    (index) => 40 * (1 + tissue(index)) * Math.exp(logGain(index)) + sigma * normal(random),
  )
  const truth = volumeOf(grid, Uint8Array, (index) => 1 + tissue(index))
  const problem = {
    mask: truth,
    channels: [image.voxels],
    classes: [gaussian(30, 15), gaussian(90, 15), gaussian(110, 15)],
  }
  const errorRate = (fit) =>
    fit.labels().voxels.filter((label, offset) => label !== truth.voxels[offset]).length / truth.voxels.length
  return { problem, errorRate, truth }
}

test('plain EM raises the likelihood and recovers the mixture', () => {
  const fit = fitEm(compute, { ...phantom({ sigma: 8 }).problem, estimateWeights: true, tolerance: 1e-5 })
  fit.history
    .slice(1)
    .forEach(({ objective }, index) => expect(objective).toBeGreaterThan(fit.history[index].objective - 1e-4))
  fit.classes.forEach(({ mean, covariance }, k) => {
    expect(Math.abs(mean[0] - 40 * (k + 1))).toBeLessThan(0.3)
    expect(Math.abs(Math.sqrt(covariance[0][0]) - 8)).toBeLessThan(0.3)
  })
})

test.each([[[50, 44, 20]], [[90, 44, 1]]])(
  'the bias field removes a gain of 0.3 either way, on %j voxels',
  (dimensions) => {
    const { problem, errorRate } = phantom({ sigma: 4, gain: 0.3, dimensions })
    expect(errorRate(fitEm(compute, problem))).toBeGreaterThan(0.1)
    expect(errorRate(fitEm(compute, { ...problem, bias: DEFAULT_BIAS }))).toBeLessThan(0.003)
  },
)

test.each(Object.entries({ meanField, iteratedConditionalModes, simultaneousModes }))(
  '%s removes most errors of noise',
  (_, update) => {
    const { problem, errorRate } = phantom({ sigma: 14 })
    const smoothed = fitEm(compute, { ...problem, update, interaction: potts(3, 1) })
    expect(smoothed.converged).toBe(true)
    expect(errorRate(smoothed)).toBeLessThan(errorRate(fitEm(compute, problem)) / 3)
  },
)

test('updating all labels at once never lowers the log posterior', () => {
  const { history } = fitEm(compute, {
    ...phantom({ sigma: 30 }).problem,
    update: simultaneousModes,
    interaction: potts(3, 2),
    tolerance: 0,
  })
  for (const { logPosteriors } of history) expect(logPosteriors.after).toBeGreaterThanOrEqual(logPosteriors.before)
  expect(history[0].logPosteriors.after).toBeGreaterThan(history[0].logPosteriors.before)
})

test('voxels that are not numbers, at index 0 too, take the label of their neighbours and spoil nothing', () => {
  const { problem, errorRate, truth } = phantom({ sigma: 4, gain: 0.1 })
  problem.channels[0][0] = NaN
  problem.channels[0].set([Infinity, -321], 5000)
  const fit = fitEm(compute, { ...problem, bias: DEFAULT_BIAS, interaction: potts(3, 1) })
  expect(fit.labels().voxels[0]).toBe(truth.voxels[0])
  expect(errorRate(fit)).toBeLessThan(0.001)
})

test('an empty class keeps its number and stays finite', () => {
  const { problem, errorRate } = phantom({ sigma: 4 })
  const fit = fitEm(compute, { ...problem, classes: [...problem.classes, gaussian(900, 5)] })
  expect(fit.classes[3].mean[0]).toBeCloseTo(900, 0)
  expect(errorRate(fit)).toBeLessThan(0.001)
})

test('with no channel, the interaction smooths a prior', () => {
  const { truth } = phantom({ sigma: 0 })
  const random = seededRandom(1)
  const prior = [1, 2, 3].map((label) =>
    Float32Array.from(truth.voxels, (value) => random() + 0.6 * Number(value === label)),
  )
  const classes = prior.map(() => ({ weight: 1, mean: [], covariance: [] }))
  const errors = (beta) =>
    fitEm(compute, { mask: truth, channels: [], classes, prior, interaction: potts(3, beta) })
      .labels()
      .voxels.filter((label, offset) => label !== truth.voxels[offset]).length
  expect(errors(1)).toBeLessThan(errors(0) / 3)
})

test('between a lattice and a coarser grid, values go as they do through a whole volume', () => {
  const expectClose = (found, expected) =>
    expect(Math.max(...found.map((value, at) => Math.abs(value - expected[at])))).toBeLessThan(1e-5)
  fc.assert(
    fc.property(anyGrid(1, 14), fc.nat(), (grid, seed) => {
      const lattice = buildLattice(compute, randomMask(grid, seed, 0.8))
      const coarse = volumeOf(
        regrid(
          grid,
          spacingMm(grid).map((stepMm) => Math.max(stepMm, 3)),
        ),
        Float32Array,
        seededRandom(seed),
      )
      const plane = compute.allocate(Float32Array, lattice.planeLength)
      gatherInto(compute, lattice, coarse, plane)
      expectClose(plane, gather(compute, lattice, [resize(compute, coarse, grid).voxels]))
      expectClose(
        scatter(compute, lattice, plane, coarse, 0.75).voxels,
        resize(compute, scatter(compute, lattice, plane), coarse, 0.75).voxels,
      )
    }),
    SEEDED,
  )
})

test('each voxel of the mask is at its site in a plane', () => {
  fc.assert(
    fc.property(anyGrid(1, 10), fc.nat(), (grid, seed) => {
      const mask = randomMask(grid, seed, 0.3)
      const lattice = buildLattice(compute, mask)
      const offsets = [...mask.voxels.keys()]
      const [plane, inside] = [gather(compute, lattice, [offsets]), offsets.filter((offset) => mask.voxels[offset])]
      expect(inside.map((offset) => plane[siteOf(lattice, offset)])).toEqual(inside)
    }),
    SEEDED,
  )
})
