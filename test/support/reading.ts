import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from 'vitest'
import { transformPoint } from '../../src/core/volume/affine.ts'
import { resampleNearest } from '../../src/core/volume/resample.ts'
import { distance } from '../../src/core/volume/vector.ts'
import { cornersLps } from '../../src/core/volume/volume.ts'
import { findScans } from '../../src/formats/find.ts'
import { volumeOf } from './volumes.ts'

/** Every volume of an input, read. */
export async function loadAll(path, onto?) {
  const { scans } = await findScans(path)
  const loaded = []
  for (const found of scans) loaded.push({ ...found, ...(await found.load(onto)) })
  return loaded
}

/** Figures that do not depend on storage order. Centroids are weighted by value minus the minimum, or by `weigh`. */
export function fingerprint({ voxels, dimensions: [nx, ny, nz], voxelToLps }, weigh?) {
  let [min, max, sum, weights] = [Infinity, -Infinity, 0, 0]
  for (let at = 0; at < voxels.length; at++) {
    min = Math.min(min, voxels[at])
    max = Math.max(max, voxels[at])
    sum += voxels[at]
  }
  const moments = [0, 0, 0]
  for (let k = 0, at = 0; k < nz; k++) {
    for (let j = 0; j < ny; j++) {
      for (let i = 0; i < nx; i++, at++) {
        const weight = weigh ? Number(weigh(voxels[at])) : voxels[at] - min
        weights += weight
        moments[0] += weight * i
        moments[1] += weight * j
        moments[2] += weight * k
      }
    }
  }
  const centroidVoxel = moments.map((moment) => moment / weights)
  const [x, y, z] = transformPoint(voxelToLps, centroidVoxel)
  return { min, max, sum, weights, centroidVoxel, centroidRas: [-x, -y, z] }
}

export function expectNear(actual, expected, tolerance) {
  const worst = Math.max(...expected.map((value, index) => Math.abs(actual[index] - value)))
  expect(worst, `${actual} against ${expected}`).toBeLessThanOrEqual(tolerance)
}

/** The same values in the same places of the patient, in whatever order they are stored. */
export function expectSameInWorld(actual, expected) {
  expect(actual.dimensions.toSorted()).toEqual(expected.dimensions.toSorted())
  for (const corner of cornersLps(expected)) {
    expect(Math.min(...cornersLps(actual).map((own) => distance(own, corner)))).toBeLessThan(0.005)
  }
  expect([...resampleNearest(actual, expected).voxels]).toEqual([...expected.voxels])
}

/** Every voxel has a value of its own. */
export const numbered = (grid, Type = Uint16Array) =>
  volumeOf(grid, Type, ([i, j, k]) => 1 + i + grid.dimensions[0] * (j + grid.dimensions[1] * k))

/** Writes `content` in `folder`, and gives its path. */
export function written(folder, name, ...content) {
  const path = join(folder, name)
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(
    path,
    Buffer.concat(content.map((part) => (ArrayBuffer.isView(part) ? bytesOf(part) : Buffer.from(part)))),
  )
  return path
}

export const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength)
