import { expect, test } from 'vitest'
import { survey } from '../../../src/core/metrics/alignment.ts'
import { drawOverview } from '../../../src/core/pictures/overview.ts'
import { transformPoint } from '../../../src/core/volume/affine.ts'
import { volumeOf } from '../../support/volumes.ts'

test("pictures show the patient's sides where their letters say, whatever the storage order", () => {
  const grid = {
    dimensions: [20, 24, 10],
    voxelToLps: {
      axes: [
        [0, -1, 0],
        [0, 0, -1],
        [2, 0, 0],
      ],
      origin: [-9, 9.5, 11.5],
    },
  }
  const leftFrontTop = (index) => transformPoint(grid.voxelToLps, index).every((mm, axis) => mm * [1, -1, 1][axis] > 2)
  const map = survey({
    ...volumeOf(grid, Uint8Array, leftFrontTop),
    labels: [{ value: 1, name: 'Marker', colour: '#ff0000' }],
  })
  const corners = drawOverview(
    volumeOf(grid, Int16Array, ([i]) => i),
    map,
    { slices: 1, longestSide: 48 },
  ).map(({ plane, width, height, rgb }) => {
    const pixel = [...Array(width * height).keys()].findLast((at) => rgb[3 * at] > rgb[3 * at + 1])
    return `${plane.name} ${plane.edges[Number(pixel % width > width / 2)]}${pixel / width < height / 2 ? plane.edges[2] : ''}`
  })
  expect(corners).toEqual(['sagittal AS', 'axial LA', 'coronal LS'])
})
