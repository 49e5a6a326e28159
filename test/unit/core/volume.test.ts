import fc from 'fast-check'
import { expect, test } from 'vitest'
import { compose, invert, rotation, transformPoint } from '../../../src/core/volume/affine.ts'
import { boundingBox, crop, uncrop } from '../../../src/core/volume/box.ts'
import { canonicalGrid, orientationCode } from '../../../src/core/volume/orientation.ts'
import { regrid, resampleLinear, resampleNearest } from '../../../src/core/volume/resample.ts'
import { quantile, sortedSample } from '../../../src/core/volume/statistics.ts'
import { distance, dot } from '../../../src/core/volume/vector.ts'
import { anyGrid, randomMask, SEEDED, UNEVEN_GRID, volumeOf } from '../../support/volumes.ts'

test('an affine and its inverse cancel', () => {
  fc.assert(
    fc.property(anyGrid(), ({ voxelToLps }) => {
      expect(distance(transformPoint(compose(invert(voxelToLps), voxelToLps), [3, -5, 8]), [3, -5, 8])).toBeLessThan(
        1e-9,
      )
    }),
    SEEDED,
  )
})

test('a quarter turn about z takes x to y', () => {
  expect(distance(transformPoint(rotation([0, 0, Math.PI / 2], [1, 1, 0]), [2, 1, 5]), [1, 2, 5])).toBeLessThan(1e-12)
})

test('any grid, however oblique, has a canonical order that loses no voxel', () => {
  fc.assert(
    fc.property(anyGrid(), fc.nat(), (grid, seed) => {
      const mask = randomMask(grid, seed, 0.5)
      expect(orientationCode(canonicalGrid(grid))).toBe('LPS')
      expect(resampleNearest(resampleNearest(mask, canonicalGrid(grid)), grid).voxels).toEqual(mask.voxels)
    }),
    SEEDED,
  )
})

test('a crop keeps its place in the patient', () => {
  fc.assert(
    fc.property(anyGrid(), fc.nat(), (grid, seed) => {
      const mask = randomMask(grid, seed, 0.02)
      const box = boundingBox(mask)
      fc.pre(box !== undefined)
      expect(resampleNearest(crop(mask, box), grid).voxels).toEqual(mask.voxels)
      expect(uncrop(crop(mask, box), box, grid).voxels).toEqual(mask.voxels)
    }),
    SEEDED,
  )
})

test('linear resampling reproduces a ramp in world coordinates', () => {
  const ramp = (grid) =>
    volumeOf(grid, Float32Array, (index) => dot(transformPoint(grid.voxelToLps, index), [1, -2, 0.5]))
  const coarse = regrid(UNEVEN_GRID, [2, 2, 4])
  const expected = ramp(coarse).voxels
  resampleLinear(ramp(UNEVEN_GRID), coarse).voxels.forEach((value, offset) =>
    expect(value).toBeCloseTo(expected[offset], 3),
  )
})

test('quantiles leave out NaN, at index 0 too', () => {
  expect(quantile(sortedSample([NaN, 4, 1, Infinity, 2, 3]), 0.5)).toBe(2.5)
})
