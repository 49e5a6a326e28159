import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Compute } from '../../../src/core/compute/compute.ts'
import { learnPrior } from '../../../src/core/geometric-prior/learn-prior.ts'
import { evaluatePrior } from '../../../src/core/geometric-prior/prior.ts'
import { meanCurvatures, relate } from '../../../src/core/geometric-prior/relation.ts'
import { thicknessAlongNormals } from '../../../src/core/knee/cartilage/thickness.ts'
import { marchCubes } from '../../../src/core/mesh/marching-cubes.ts'
import { indexOfLargest } from '../../../src/core/numbers.ts'
import { seededRandom } from '../../../src/core/random.ts'
import { nearestVertices } from '../../../src/core/shape/nearest-vertex.ts'
import { pointAt, transformDirections, transformPoints } from '../../../src/core/shape/points.ts'
import { rulerBetween, sampleProfiles } from '../../../src/core/shape/profiles.ts'
import { fillSurfaces } from '../../../src/core/shape/rasterise.ts'
import { agreeWithNeighbours } from '../../../src/core/shape/smooth-choice.ts'
import { orientedSurface } from '../../../src/core/shape/surface.ts'
import { compose, IDENTITY, invert, rotation, scaling, transformPoint } from '../../../src/core/volume/affine.ts'
import { sampleLinear } from '../../../src/core/volume/resample.ts'
import { add, distance, norm, perAxis, scale, subtract } from '../../../src/core/volume/vector.ts'
import { indexOfOffset, voxelCount } from '../../../src/core/volume/volume.ts'
import { anyGrid, SEEDED, volumeOf } from '../../support/volumes.ts'

const compute = new Compute()

function gridAroundOrigin(halfMm, spacing) {
  const dimensions = spacing.map((stepMm) => Math.ceil((2 * halfMm) / stepMm))
  return { dimensions, voxelToLps: compose(rotation([0.3, -0.2, 0.5]), scaling(spacing, [-halfMm, -halfMm, -halfMm])) }
}
const maskWhere = (grid, holds) =>
  volumeOf(grid, Uint8Array, (index) => Number(holds(transformPoint(grid.voxelToLps, index))))

const ballGrid = gridAroundOrigin(12, [1, 1, 1])
const ball = marchCubes(maskWhere(ballGrid, (point) => norm(point) < 10))
const directions = transformDirections(IDENTITY, transformPoints(ballGrid.voxelToLps, ball.positions))
const sphere = (radius, centre = [0, 0, 0]) =>
  orientedSurface(transformPoints(scaling([radius, radius, radius], centre), directions), ball.triangles)

test('a sphere has the area and the curvature of its radius', () => {
  const surface = sphere(20)
  expect(surface.areas.reduce((sum, area) => sum + area) / (4 * Math.PI * 400)).toBeCloseTo(1, 1)
  for (const curvature of meanCurvatures(compute, surface)) expect(curvature).toBeCloseTo(1 / 20, 2)
})

test('filling a sphere gives the voxels within its radius, on any grid', () => {
  fc.assert(
    fc.property(anyGrid(4, 14), (grid) => {
      const centre = transformPoint(
        grid.voxelToLps,
        perAxis((axis) => grid.dimensions[axis] / 3),
      )
      const filled = { ...grid, voxels: compute.allocate(Uint8Array, voxelCount(grid)) }
      fillSurfaces(compute, [{ surface: sphere(9, centre), value: 1 }], filled)
      const wrong = [...filled.voxels.keys()].filter((offset) => {
        const mm = norm(subtract(transformPoint(grid.voxelToLps, indexOfOffset(grid, offset)), centre))
        return Math.abs(mm - 9) > 0.1 && filled.voxels[offset] !== Number(mm < 9)
      })
      expect(wrong).toEqual([])
    }),
    SEEDED,
  )
})

test('profiles are the linear samples along each normal, and NaN beyond any grid', () => {
  const ruler = rulerBetween(-3, 3, 1)
  fc.assert(
    fc.property(anyGrid(1, 9), (grid) => {
      const random = seededRandom(1)
      const volume = volumeOf(grid, Float32Array, () => random())
      const surface = sphere(2, transformPoint(grid.voxelToLps, scale(grid.dimensions, 0.3)))
      const { profiles } = sampleProfiles(compute, volume, surface, ruler)
      const wrong = profiles.filter((value, at) => {
        const [v, mm] = [Math.floor(at / ruler.length), ruler.firstMm + (at % ruler.length)]
        const lps = add(pointAt(surface.points, v), scale(pointAt(surface.normals, v), mm))
        const index = transformPoint(invert(grid.voxelToLps), lps)
        const onEdge = index.some(
          (i, axis) => Math.abs(Math.abs(i + 0.5 - grid.dimensions[axis] / 2) - grid.dimensions[axis] / 2) < 1e-3,
        )
        const expected = sampleLinear(volume, ...index, NaN)
        return !onEdge && !(Number.isNaN(expected) ? Number.isNaN(value) : Math.abs(value - expected) < 1e-3)
      })
      expect(wrong.length).toBe(0)
    }),
    { ...SEEDED, numRuns: 15 },
  )
})

test('each voxel around a surface finds its nearest vertex', () => {
  const [surface, grid] = [sphere(20), gridAroundOrigin(26, [2.1, 2.6, 3])]
  const centreOf = (offset) => transformPoint(grid.voxelToLps, indexOfOffset(grid, offset))
  const offsets = [...Array(voxelCount(grid)).keys()].filter((offset) => Math.abs(norm(centreOf(offset)) - 23) < 3)
  const found = nearestVertices(compute, surface, grid, compute.copy(Int32Array, offsets))
  const excessesMm = offsets.map((offset, n) => {
    const centre = centreOf(offset)
    const distances = surface.areas.map((_, v) => distance(centre, pointAt(surface.points, v)))
    return distances[found[n]] - Math.min(...distances)
  })
  expect(excessesMm.filter((mm) => mm > 0.01).length / offsets.length).toBeLessThan(0.05)
  expect(Math.max(...excessesMm)).toBeLessThan(0.5)
})

test('neighbours overrule a faint stray choice, but not a sure one, and unseen rows stay so', () => {
  const { triangles, areas } = sphere(20)
  const [length, faint, sure, unseen] = [9, 100, 700, 1300]
  const scores = compute.allocate(Float32Array, areas.length * length)
  for (let v = 0; v < areas.length; v++) scores[v * length + 2] = 1
  scores[faint * length + 7] = 1.2
  scores[sure * length + 8] = 9
  scores.fill(NaN, unseen * length, (unseen + 1) * length)
  agreeWithNeighbours(compute, [{ triangles, scores }], 0.05)
  const rowOf = (v) => scores.subarray(v * length, (v + 1) * length)
  expect([0, faint, sure].map((v) => indexOfLargest(rowOf(v)))).toEqual([2, 2, 8])
  expect(rowOf(unseen).every(Number.isNaN)).toBe(true)
})

test.for([
  [1, [0.365, 0.365, 0.7]],
  [2.3, [0.365, 0.365, 0.7]],
  [4.1, [0.5, 0.6, 1.5]],
])('a shell %f mm thick measures so to 0.1 mm, even from a surface a little off the bone', ([mm, spacing]) => {
  const shell = maskWhere(gridAroundOrigin(28, spacing), (point) => norm(point) >= 18 && norm(point) < 18 + mm)
  for (const radius of [17.5, 18, 18.4]) {
    const values = thicknessAlongNormals(compute, shell, sphere(radius))
    expect(Math.abs(values.reduce((sum, value) => sum + value) / values.length - mm)).toBeLessThan(0.1)
  }
})

test('a thickness that varies, down to bare bone, is followed', () => {
  const truth = (point) => Math.max(0, (3 * point[2]) / norm(point))
  const cap = maskWhere(
    gridAroundOrigin(28, [0.365, 0.365, 0.7]),
    (point) => norm(point) >= 18 && norm(point) < 18 + truth(point),
  )
  const surface = sphere(18)
  const errors = thicknessAlongNormals(compute, cap, surface).map((mm, v) =>
    Math.abs(mm - truth(pointAt(surface.points, v))),
  )
  expect(errors.reduce((sum, error) => sum + error) / errors.length).toBeLessThan(0.1)
})

test('a prior learns that a cap lies on top of any ball, and that distance alone cannot tell', () => {
  const grid = gridAroundOrigin(22, [1, 1, 1])
  const capped = (radius) => {
    const mask = maskWhere(grid, (point) => norm(point) < radius)
    const cap = maskWhere(grid, (point) => norm(point) < radius + 3 && point[2] > 0.5 * norm(point))
    const primary = { mask, surface: sphere(radius), positions: sphere(12).points, lpsToModel: IDENTITY }
    const { offsets, description } = relate(compute, primary, 6)
    return { description, secondary: Uint8Array.from(offsets, (offset) => cap.voxels[offset]) }
  }
  const prior = learnPrior(compute, [10, 14, 11, 13].map(capped), 6)
  const { description, secondary } = capped(12.5)
  const missed = (primitives) => {
    const wrong = evaluatePrior(compute, prior, description, primitives).filter(
      (p, n) => Number(p > 0.5) !== secondary[n],
    )
    return wrong.length / secondary.reduce((sum, value) => sum + value, 0)
  }
  expect(prior.combinations[prior.chosen].primitives).not.toEqual(['distance'])
  expect(missed(undefined)).toBeLessThan(0.2)
  expect(missed(['normal'])).toBeLessThan(0.2)
  expect(missed(['distance'])).toBeGreaterThan(0.9)
})
