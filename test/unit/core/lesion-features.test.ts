import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Compute } from '../../../src/core/compute/compute.ts'
import { resize } from '../../../src/core/filters/resize.ts'
import {
  compand,
  describe,
  DESCRIPTOR_COUNT,
  expand,
  interpolate,
  pointsOf,
} from '../../../src/core/lesion/descriptors.ts'
import { seededRandom } from '../../../src/core/random.ts'
import { regrid, resampleLinear } from '../../../src/core/volume/resample.ts'
import { spacingMm, voxelCount, withVoxels } from '../../../src/core/volume/volume.ts'
import { anyGrid, SEEDED, UNEVEN_GRID, volumeOf } from '../../support/volumes.ts'

const compute = new Compute()
const scaled = (grid, factor) =>
  regrid(
    grid,
    spacingMm(grid).map((mm) => mm * factor),
  )
const largestGap = (a, b) => Math.max(...Array.from(a, (value, offset) => Math.abs(value - b[offset])))

test('enlarging is linear interpolation', () => {
  fc.assert(
    fc.property(anyGrid(1, 8), (grid) => {
      const volume = volumeOf(grid, Float32Array, seededRandom(1))
      const fine = scaled(grid, 0.6)
      expect(largestGap(resize(compute, volume, fine).voxels, resampleLinear(volume, fine).voxels)).toBeLessThan(1e-4)
    }),
    SEEDED,
  )
})

test('shrinking keeps a ramp in place and removes a checkerboard', () => {
  const grid = { ...UNEVEN_GRID, dimensions: [20, 16, 12] }
  const volume = volumeOf(grid, Float32Array, ([i, j, k]) => i + 2 * j + 3 * k + 50 * (-1) ** (i + j + k))
  const { voxels } = resize(compute, volume, scaled(grid, 2))
  expect(voxels[4 + 10 * (3 + 8 * 2)]).toBeCloseTo(8.5 + 2 * 6.5 + 3 * 4.5, 3)
})

test('the descriptors of a quadratic surface are its derivatives', () => {
  const image = volumeOf(UNEVEN_GRID, Float32Array, ([i, j]) => 1 + 0.1 * (i - 6) ** 2 + 0.2 * (j - 4))
  const rows = compute.allocate(Uint8Array, DESCRIPTOR_COUNT)
  const points = pointsOf(compute, image, Int32Array.of(6 + 13 * (4 + 9 * 3)))
  describe(compute, image, { planar: false, midline: 4.5 / 13 }, points, { rows, stride: DESCRIPTOR_COUNT })
  // Along i both neighbours are 0.4 higher, along j they are 0.4 either way, and along a diagonal 0.3 and -0.1.
  const [gradient, roughness] = [Math.sqrt((0.64 + 4 * 0.16) / 7), Math.sqrt((4 * 0.16 + 4 * 0.1) / 7)]
  const expected = [1, 1.6 / 7, 0.8, 0, 0.4, 0, 0.4, -0.4, gradient, roughness, -1.6, 0]
  expect([...rows]).toEqual(expected.map(compand))
  expect(expand(compand(-1.6))).toBeCloseTo(-1.6, 1)
})

test('descriptors are interpolated linearly from a coarser grid', () => {
  const coarse = scaled(UNEVEN_GRID, 2)
  const random = seededRandom(2)
  const field = Uint8Array.from({ length: voxelCount(coarse) * DESCRIPTOR_COUNT }, () => 256 * random())
  const rows = compute.allocate(Uint8Array, voxelCount(UNEVEN_GRID) * DESCRIPTOR_COUNT)
  interpolate(compute, withVoxels(coarse, field), pointsOf(compute, UNEVEN_GRID), { rows, stride: DESCRIPTOR_COUNT })
  for (let column = 0; column < DESCRIPTOR_COUNT; column++) {
    const only = (bytes) => bytes.filter((_, at) => at % DESCRIPTOR_COUNT === column)
    expect(largestGap(only(rows), resampleLinear(withVoxels(coarse, only(field)), UNEVEN_GRID).voxels)).toBeLessThan(
      1.6,
    )
  }
})
