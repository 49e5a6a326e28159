import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Compute } from '../../../src/core/compute/compute.ts'
import { learnPrior } from '../../../src/core/geometric-prior/learn-prior.ts'
import { evaluatePrior } from '../../../src/core/geometric-prior/prior.ts'
import { meanCurvatures, relate } from '../../../src/core/geometric-prior/relation.ts'
import { thicknessAlongNormals } from '../../../src/core/knee/cartilage/thickness.ts'
import { marchCubes } from '../../../src/core/mesh/marching-cubes.ts'
import { pointAt, transformDirections, transformPoints } from '../../../src/core/shape/points.ts'
import { fillSurfaces } from '../../../src/core/shape/rasterise.ts'
import { orientedSurface } from '../../../src/core/shape/surface.ts'
import { compose, IDENTITY, rotation, scaling, transformPoint } from '../../../src/core/volume/affine.ts'
import { norm, perAxis, subtract } from '../../../src/core/volume/vector.ts'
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
