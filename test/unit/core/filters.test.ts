import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Compute } from '../../../src/core/compute/compute.ts'
import {
  connectedComponents,
  fillHoles,
  largeComponents,
  largestComponent,
} from '../../../src/core/filters/components.ts'
import { distanceMm } from '../../../src/core/filters/distance.ts'
import { convolveAxis } from '../../../src/core/filters/convolve.ts'
import { smooth } from '../../../src/core/filters/gaussian.ts'
import { interpolate, interpolateMask } from '../../../src/core/filters/interpolate.ts'
import { dilate, erode } from '../../../src/core/filters/morphology.ts'
import { reindex } from '../../../src/core/filters/reindex.ts'
import { seededRandom } from '../../../src/core/random.ts'
import { scaling, transformPoint } from '../../../src/core/volume/affine.ts'
import { gridOfBox } from '../../../src/core/volume/box.ts'
import { canonicalGrid } from '../../../src/core/volume/orientation.ts'
import { regrid, resampleLinear, resampleNearest } from '../../../src/core/volume/resample.ts'
import { add, distance } from '../../../src/core/volume/vector.ts'
import { indexOfOffset, strides } from '../../../src/core/volume/volume.ts'
import { anyGrid, randomMask, SEEDED, UNEVEN_GRID, volumeOf } from '../../support/volumes.ts'

const compute = new Compute()
const setOffsets = (mask) => [...mask.voxels.keys()].filter((offset) => mask.voxels[offset])
const positionLps = (grid, offset) => transformPoint(grid.voxelToLps, indexOfOffset(grid, offset))

test('distances and nearest voxels agree with a search of all pairs', () => {
  fc.assert(
    fc.property(anyGrid(1, 9), fc.nat(), (grid, seed) => {
      const mask = randomMask(grid, seed, 0.05)
      const nearest = compute.allocate(Int32Array, mask.voxels.length)
      const targets = setOffsets(mask).map((offset) => positionLps(grid, offset))
      distanceMm(compute, mask, { nearest }).voxels.forEach((mm, offset) => {
        const here = positionLps(grid, offset)
        expect(mm).toBeCloseTo(Math.min(...targets.map((target) => distance(here, target))), 3)
        if (targets.length > 0) expect(distance(here, positionLps(grid, nearest[offset]))).toBeCloseTo(mm, 3)
        else expect(nearest[offset]).toBe(-1)
      })
    }),
    SEEDED,
  )
})

test('convolution agrees with its definition along every axis', () => {
  fc.assert(
    fc.property(anyGrid(1, 24), fc.constantFrom(0, 1, 2), (grid, axis) => {
      const source = volumeOf(grid, Float32Array, seededRandom(1))
      const weights = [0.5, -1, 2, 3, 0.25]
      const target = compute.allocate(Float32Array, source.voxels.length)
      convolveAxis(compute, { ...grid, voxels: compute.copy(Float32Array, source.voxels) }, axis, weights, target)
      const errors = target.map((value, offset) => {
        const at = indexOfOffset(grid, offset)[axis]
        const shift = (tap) =>
          (Math.max(0, Math.min(grid.dimensions[axis] - 1, at + tap - 2)) - at) * strides(grid)[axis]
        return Math.abs(weights.reduce((sum, weight, tap) => sum + weight * source.voxels[offset + shift(tap)], -value))
      })
      expect(Math.max(...errors)).toBeLessThan(1e-5)
    }),
    SEEDED,
  )
})

test('smoothing a point spreads it equally far in millimetres along every axis', () => {
  const grid = { dimensions: [61, 31, 17], voxelToLps: scaling([0.5, 1, 2], [-15, -15, -16]) }
  const { voxels } = smooth(
    compute,
    volumeOf(grid, Uint8Array, (index) => Number(String(index) === '30,15,8')),
    3,
  )
  for (const axis of [0, 1, 2]) {
    const variance = voxels.reduce((sum, value, offset) => sum + value * positionLps(grid, offset)[axis] ** 2, 0)
    expect(Math.sqrt(variance)).toBeCloseTo(3, 1)
  }
})

test('a point dilates to a ball in millimetres, and erodes back', () => {
  const centre = transformPoint(UNEVEN_GRID.voxelToLps, [6, 4, 3])
  const ball = (radiusMm) =>
    volumeOf(UNEVEN_GRID, Uint8Array, (index) =>
      Number(distance(transformPoint(UNEVEN_GRID.voxelToLps, index), centre) <= radiusMm),
    )
  expect(dilate(compute, ball(0), 3).voxels).toEqual(ball(3).voxels)
  expect(erode(compute, ball(3), 3).voxels).toEqual(ball(0).voxels)
})

test('components are those that a flood fill finds', () => {
  fc.assert(
    fc.property(anyGrid(1, 7), fc.nat(), fc.boolean(), (grid, seed, corners) => {
      const mask = randomMask(grid, seed, corners ? 0.15 : 0.4)
      const offsets = setOffsets(mask)
      const touch = (a, b) => distance(indexOfOffset(grid, a), indexOfOffset(grid, b)) < (corners ? 1.8 : 1.1)
      const expected = new Int32Array(mask.voxels.length)
      const flood = (from, id) => {
        expected[from] = id
        for (const to of offsets) if (!expected[to] && touch(from, to)) flood(to, id)
      }
      let count = 0
      for (const offset of offsets) if (!expected[offset]) flood(offset, ++count)
      expect(connectedComponents(mask, corners).ids).toEqual(expected)
    }),
    SEEDED,
  )
})

test.each([7, 1])('the largest component of a hollow box and a speck fills to the box, in %i slices', (slices) => {
  const grid = { ...UNEVEN_GRID, dimensions: [13, 9, slices] }
  const depth = ([i, j, k]) => Math.max(Math.abs(i - 5), Math.abs(j - 4), Math.abs(k - (slices - 1) / 2))
  const mask = volumeOf(grid, Uint8Array, (index) => Number(depth(index) === 2 || String(index) === '12,8,0'))
  expect(fillHoles(largestComponent(mask)).voxels).toEqual(
    volumeOf(grid, Uint8Array, (index) => Number(depth(index) <= 2)).voxels,
  )
})

test('dilation and erosion agree with the exact distance', () => {
  fc.assert(
    fc.property(anyGrid(1, 20), fc.nat(), fc.integer({ min: 0, max: 12 }), (grid, seed, whole) => {
      const radiusMm = whole + 0.4321
      const [sparse, dense] = [0.01, 0.99].map((density) => randomMask(grid, seed, density))
      const beyond = (mask, to) => Array.from(distanceMm(compute, mask, { to }).voxels, (mm) => Number(mm > radiusMm))
      expect([...dilate(compute, sparse, radiusMm).voxels]).toEqual(beyond(sparse, 'inside').map((far) => 1 - far))
      expect([...erode(compute, dense, radiusMm).voxels]).toEqual(beyond(dense, 'outside'))
    }),
    SEEDED,
  )
})

test('large components are those within a share of the largest', () => {
  const row = (text) => ({ ...UNEVEN_GRID, dimensions: [text.length, 1, 1], voxels: Uint8Array.from(text, Number) })
  expect(largeComponents(row('1011011110'), 0.5).voxels.join('')).toBe('0011011110')
})

test('reindexing puts each voxel where its coordinates say, under any crop, padding, flip and turn', () => {
  const triple = (min, max) => fc.array(fc.integer({ min, max }), { minLength: 3, maxLength: 3 })
  const types = fc.constantFrom(Uint8Array, Int16Array, Float32Array)
  fc.assert(
    fc.property(anyGrid(1, 9), triple(-4, 6), triple(1, 12), types, (grid, start, size, Type) => {
      const random = seededRandom(1)
      const source = volumeOf(grid, Type, () => 1 + 200 * random())
      const turned = canonicalGrid(gridOfBox(grid, { start, end: add(start, size) }))
      const there = reindex(compute, source, turned)
      expect(there.voxels).toEqual(resampleNearest(source, turned).voxels)
      expect(reindex(compute, there, grid).voxels).toEqual(resampleNearest(there, grid).voxels)
    }),
    { ...SEEDED, numRuns: 200 },
  )
})

test('a grid with other voxel centres cannot be reindexed to', () => {
  const source = randomMask(UNEVEN_GRID, 1, 0.5)
  for (const grid of [regrid(source, [1, 1, 1]), gridOfBox(source, { start: [0.5, 0, 0], end: [4.5, 4, 4] })])
    expect(() => reindex(compute, source, grid)).toThrow('do not share their voxel centres')
})

test('interpolation in blocks is that of one pass, and a mask is its rounding', () => {
  const shares = volumeOf(UNEVEN_GRID, Float32Array, seededRandom(1))
  const fine = regrid(shares, [0.3, 0.3, 0.3])
  const { voxels } = resampleLinear(shares, fine)
  expect(interpolate(compute, shares, fine).voxels).toEqual(voxels)
  expect(interpolateMask(compute, shares, fine).voxels).toEqual(Uint8Array.from(voxels, Math.round))
})
