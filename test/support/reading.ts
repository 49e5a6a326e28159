import { expect } from 'vitest'
import { transformPoint } from '../../src/core/volume/affine.ts'
import { findScans } from '../../src/formats/find.ts'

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
