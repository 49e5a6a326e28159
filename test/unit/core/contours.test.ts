import fc from 'fast-check'
import { expect, test } from 'vitest'
import { traceContours } from '../../../src/core/mesh/contours.ts'
import { crop } from '../../../src/core/volume/box.ts'
import { randomMask, UNEVEN_GRID, volumeOf } from '../../support/volumes.ts'

/** How often a polygon winds round a point, from the angles that its sides span. */
function winding(corners, x, y) {
  let angle = 0
  for (let at = 0; at < corners.length; at += 2) {
    const [ax, ay, bx, by] = [0, 1, 2, 3].map((n) => corners[(at + n) % corners.length] - (n % 2 ? y : x))
    angle += Math.atan2(ax * by - ay * bx, ax * bx + ay * by)
  }
  return Math.round(angle / (2 * Math.PI))
}

test('contours wind once round every voxel of the mask and round no other, so every filling rule agrees', () => {
  fc.assert(
    fc.property(fc.nat(), fc.constantFrom(0.2, 0.5, 0.7, 0.9), (seed, density) => {
      const noise = randomMask({ ...UNEVEN_GRID, dimensions: [17, 12, 2] }, seed, density)
      const mask = crop(noise, { start: [-1, -1, 0], end: [18, 13, 2] })
      const contours = traceContours(mask, 1)
      const filled = volumeOf({ ...mask, dimensions: [19, 14, 1] }, Uint8Array, ([i, j]) =>
        contours.reduce((sum, corners) => sum + Math.abs(winding(corners, i, j)), 0),
      )
      expect(filled.voxels).toEqual(mask.voxels.slice(19 * 14))
    }),
    { seed: 1, numRuns: 200 },
  )
})

test('a ring is one contour, and an island in its hole another', () => {
  const target = volumeOf({ ...UNEVEN_GRID, dimensions: [11, 11, 1] }, Uint8Array, ([i, j]) =>
    Number([0, 3, 4].includes(Math.max(Math.abs(i - 5), Math.abs(j - 5)))),
  )
  expect(traceContours(target, 0)).toHaveLength(2)
})
