import fc from 'fast-check'
import { expect, test } from 'vitest'
import { meshVolumeMl } from '../../../src/core/mesh/mesh.ts'
import { seededRandom } from '../../../src/core/random.ts'
import { invert, transformPoint } from '../../../src/core/volume/affine.ts'
import { KNEE_LABELS } from '../../../src/core/volume/label-tables.ts'
import { labelVolumes } from '../../../src/core/volume/labels.ts'
import { canonicalGrid } from '../../../src/core/volume/orientation.ts'
import { resampleNearest } from '../../../src/core/volume/resample.ts'
import { sameGrid } from '../../../src/core/volume/volume.ts'
import { readLabelMap } from '../../../src/formats/read.ts'
import { exported } from '../../support/exporting.ts'
import { scratchFolder } from '../../support/files.ts'
import { isClosedManifold, parseStl, verticesOf } from '../../support/meshes.ts'
import { anyGrid, volumeOf } from '../../support/volumes.ts'

const LABELS = [KNEE_LABELS[1], KNEE_LABELS[4], { value: 300, name: 'Zyste ü', colour: '#123456' }]

/** Noise, and so full of holes and islands, in another storage order than `grid`. */
function randomMap(grid, seed) {
  const random = seededRandom(seed)
  const volume = volumeOf(canonicalGrid(grid), Uint16Array, () => [0, 2, 2, 2, 2, 5, 300][Math.floor(7 * random())])
  volume.voxels.set([2, 5, 300])
  return { ...volume, labels: LABELS, side: seed % 2 ? 'left' : 'right', reviewed: seed % 3 === 0, origin: 'automatic' }
}

const forAnyMap = (check) =>
  fc.assert(
    fc.asyncProperty(anyGrid(2, 11), fc.nat(), (grid, seed) => check(randomMap(grid, seed), grid)),
    { seed: 1, numRuns: 25 },
  )

test.for(['nifti', 'nrrd', 'dicom-seg', 'rtstruct'])(
  'pitfalls 11 and 16: a mask on any grid comes back from %s in the same place, with its numbers, names and side',
  async (format) => {
    const folder = scratchFolder()
    await forAnyMap(async (map, grid) => {
      const { path } = await exported(folder, map, format, { grid })
      const { map: back } = await readLabelMap({ path }, { volume: grid })
      expect(resampleNearest(back, map).voxels).toEqual(map.voxels)
      expect(back).toMatchObject({ labels: LABELS, side: map.side, reviewed: map.reviewed })
      if (format !== 'dicom-seg') expect(sameGrid(back, grid)).toBe(true)
    })
  },
)

test('pitfalls 14 and 15: its STL is closed, faces outwards, says LPS and lies on its voxels', async () => {
  const folder = scratchFolder()
  await forAnyMap(async (map, grid) => {
    const mesh = parseStl((await exported(folder, map, 'stl', { grid })).bytes)
    expect(mesh.header).toContain('SPACE=LPS')
    expect(isClosedManifold(mesh)).toBe(true)
    expect(meshVolumeMl(mesh) / labelVolumes(map)[0].volumeMl).toBeCloseTo(1, 2)
    const indices = verticesOf(mesh).map((point) => transformPoint(invert(map.voxelToLps), point))
    expect(indices.every((index) => index.every((at, axis) => at > -1.5 && at < map.dimensions[axis] + 0.5))).toBe(true)
  })
})
