import fc from 'fast-check'
import { expect, test } from 'vitest'
import { compose, rotation, scaling } from '../../../src/core/volume/affine.ts'
import { canonicalGrid } from '../../../src/core/volume/orientation.ts'
import { directionLetters, planeOf, planesOf, readSlice, sliceGrid } from '../../../src/core/volume/planes.ts'
import { resampleNearest } from '../../../src/core/volume/resample.ts'
import { distance } from '../../../src/core/volume/vector.ts'
import { FITTED, panned, project, roundLength, zoomed } from '../../../src/renderer/viewer/camera.ts'
import { anyGrid, SEEDED, UNEVEN_GRID, volumeOf } from '../../support/volumes.ts'

const numbered = (grid) => volumeOf(grid, Uint16Array, ([i, j, k]) => 1 + i + 20 * j + 400 * k)
const letters = (grid, name) =>
  sliceGrid(grid, planeOf(grid, name), 0).voxelToLps.axes.slice(0, 2).map(directionLetters)

test('planes hang as radiologists read them, in any order of storage', () => {
  const axes = [
    [0, -0.4, 0],
    [0, 0, 0.5],
    [3, 0, 0],
  ]
  for (const grid of [UNEVEN_GRID, { ...UNEVEN_GRID, voxelToLps: { axes, origin: [1, 2, 3] } }]) {
    expect(['axial', 'sagittal', 'coronal'].map((name) => letters(grid, name).join())).toEqual(['L,P', 'P,I', 'L,I'])
  }
})

test('an oblique plane is named by both directions, and each axis has a plane even at 45 degrees', () => {
  const turned = (radians) => ({ ...UNEVEN_GRID, voxelToLps: compose(rotation([0, 0, radians]), scaling([1, 1, 3])) })
  expect(letters(turned(0.5), 'axial')).toEqual(['LP', 'PR'])
  expect(new Set(planesOf(turned(Math.PI / 4)).map(({ normal }) => normal)).size).toBe(3)
})

test('the plane of the acquisition comes first, and a single slice has no other', () => {
  expect(planesOf({ dimensions: [9, 20, 20], voxelToLps: scaling([3, 1, 1]) })[0].name).toBe('sagittal')
  expect(planesOf({ dimensions: [9, 1, 20], voxelToLps: scaling([1, 1, 1]) })).toMatchObject([{ name: 'coronal' }])
})

test('the voxel that is drawn at a point of the screen is the one that a click there edits', () => {
  fc.assert(
    fc.property(anyGrid(), fc.nat(), (grid, seed) => {
      const volume = numbered(grid)
      for (const plane of planesOf(grid)) {
        const slice = seed % grid.dimensions[plane.normal]
        const { voxels, dimensions } = readSlice(volume, plane, slice)
        expect(voxels).toEqual(resampleNearest(volume, sliceGrid(grid, plane, slice)).voxels)
        const view = project(grid, plane, slice, { zoom: 1.7, panMm: [3, -2] }, [500, 300])
        const [column, row] = [seed % dimensions[0], seed % dimensions[1]]
        const screen = [column, row].map(
          (at, side) => view.size[side] / 2 + (at + 0.9 - view.centre[side]) * view.voxelPixels[side],
        )
        const [i, j, k] = view.toIndex(screen).map(Math.round)
        expect(voxels[column + dimensions[0] * row]).toBe(1 + i + 20 * j + 400 * k)
        expect(distance([...view.toScreen(view.toIndex(screen)), 0], [...screen, 0])).toBeLessThan(1e-6)
      }
    }),
    SEEDED,
  )
})

test('a volume looks the same however its axes are stored', () => {
  fc.assert(
    fc.property(anyGrid(2), (grid) => {
      const stored = [numbered(grid), resampleNearest(numbered(grid), canonicalGrid(grid))]
      const [a, b] = stored.map((volume) => {
        const plane = planeOf(volume, 'coronal')
        const slices = Array.from({ length: volume.dimensions[plane.normal] }, (_, at) => sliceGrid(volume, plane, at))
        return new Set(slices.map((slice) => resampleNearest(volume, slice).voxels.join()))
      })
      expect(a).toEqual(b)
    }),
    SEEDED,
  )
})

test('zooming keeps the point under the pointer, and panning follows the hand', () => {
  const view = (camera) => project(UNEVEN_GRID, planeOf(UNEVEN_GRID, 'sagittal'), 2, camera, [400, 300])
  const index = view(FITTED).toIndex([120, 40])
  const close = zoomed(FITTED, view(FITTED), 3, [120, 40])
  expect(view(close).pixelsPerMm).toBeCloseTo(3 * view(FITTED).pixelsPerMm)
  expect(view(panned(close, view(close), [15, -9])).toScreen(index)).toEqual([expect.closeTo(135), expect.closeTo(31)])
  expect([0.37, 1, 19, 99].map(roundLength)).toEqual([0.2, 1, 10, 50])
})
