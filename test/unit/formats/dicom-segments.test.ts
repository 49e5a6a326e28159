import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { compose, rotation, scaling, transformPoint } from '../../../src/core/volume/affine.ts'
import { canonicalGrid } from '../../../src/core/volume/orientation.ts'
import { indexMap, resampleNearest } from '../../../src/core/volume/resample.ts'
import { bestReferenced } from '../../../src/formats/dicom/references.ts'
import { findScans } from '../../../src/formats/find.ts'
import { readLabelMap } from '../../../src/formats/read.ts'
import { rtstructOf, segOf } from '../../support/dicom-segments.ts'
import { imagesOf, writeImages } from '../../support/dicom.ts'
import { scratchFolder } from '../../support/files.ts'
import { loadAll, numbered } from '../../support/reading.ts'
import { anyGrid, randomMask, SEEDED, UNEVEN_GRID, volumeOf } from '../../support/volumes.ts'

const folderOf = (...objects) => writeImages(scratchFolder(), objects)
const maskOf = (grid, inside) => volumeOf(grid, Uint8Array, (index) => Number(inside(index)))
const onGrid = async (object, grid) => [
  ...resampleNearest((await readLabelMap({ path: folderOf(object) }, { volume: grid })).map, grid).voxels,
]

describe('SEG', () => {
  test('frames land by their own position and orientation, in either order, on an image stored another way', () =>
    fc.assert(
      fc.asyncProperty(anyGrid(3, 8), fc.boolean(), async (grid, reversed) => {
        const mask = randomMask(grid, 1, 0.5)
        const image = canonicalGrid(grid)
        expect(await onGrid(segOf([mask], { reversed }), image)).toEqual([...resampleNearest(mask, image).voxels])
      }),
      SEEDED,
    ))

  test('absent frames are background, with or without the image at hand', async () => {
    const mask = maskOf(UNEVEN_GRID, ([i, j, k]) => (k === 2 || k === 5) && i > j + k)
    expect(await onGrid(segOf([mask], { shared: { SliceThickness: 2 } }), UNEVEN_GRID)).toEqual([...mask.voxels])
    const { map } = await readLabelMap({ path: folderOf(segOf([mask])) })
    expect([...resampleNearest(map, UNEVEN_GRID).voxels]).toEqual([...mask.voxels])
  })

  test('later segments do not shift when a frame is not a whole number of bytes', async () => {
    const labels = volumeOf(UNEVEN_GRID, Uint8Array, ([i, j, k]) => (i * i + 3 * j + k) % 4)
    const masks = [1, 2, 3].map((label) => ({ ...labels, voxels: labels.voxels.map((value) => value === label) }))
    expect(await onGrid(segOf(masks), UNEVEN_GRID)).toEqual([...labels.voxels])
  })

  test('a label map SEG gives its pixels as labels', async () => {
    const { voxels } = volumeOf(UNEVEN_GRID, Uint8Array, ([i, j, k]) => [0, 3, 9][(i + j * k) % 3])
    const labelMap = {
      ...segOf([maskOf(UNEVEN_GRID, () => true)]),
      SOPClassUID: '1.2.840.10008.5.1.4.1.1.66.7',
      SegmentationType: 'LABELMAP',
      SegmentSequence: [0, 3, 9].map((SegmentNumber) => ({ SegmentNumber })),
      BitsAllocated: 8,
      PixelData: voxels,
    }
    expect(await onGrid(labelMap, UNEVEN_GRID)).toEqual([...voxels])
  })

  test('overlapping segments keep every voxel, as layers that can be named', async () => {
    const masks = [([i]) => i < 6, ([i]) => i > 3, ([i]) => i === 12].map((inside) => maskOf(UNEVEN_GRID, inside))
    const path = folderOf(segOf(masks))
    expect((await loadAll(path)).map(({ description }) => description)).toEqual(['Part 1, Part 3', 'Part 2'])
    await expect(readLabelMap({ path })).rejects.toThrow(/series-7-seg-layer-2 “Part 2”/)
    const { map } = await readLabelMap({ path: `${path}#series-7-seg-layer-2` })
    expect([...map.voxels]).toEqual([...masks[1].voxels].map((value) => 2 * value))
  })

  test('on a tilted scan, frames keep their exact places', async () => {
    const { axes, origin } = compose(rotation([0.3, 0, 0]), UNEVEN_GRID.voxelToLps)
    const mask = randomMask({ ...UNEVEN_GRID, voxelToLps: { axes: [axes[0], axes[1], [0, 0, 2.5]], origin } }, 2, 0.5)
    expect(await onGrid(segOf([mask]), mask)).toEqual([...mask.voxels])
  })

  test('it is matched to the series that it names, not to another in the same frame of reference', async () => {
    const [named, other] = ['2.25.2', '2.25.4'].map((SeriesInstanceUID) =>
      imagesOf(numbered(UNEVEN_GRID), { SeriesInstanceUID }),
    )
    const { scans } = await findScans(folderOf(...other, ...named, segOf([randomMask(UNEVEN_GRID, 1, 0.5)])))
    const [{ refersTo }] = scans.splice(2)
    expect(bestReferenced(refersTo, scans.toReversed())).toEqual({ image: scans[0], warnings: [] })
    expect(bestReferenced(refersTo, [scans[1]]).warnings.join()).toMatch(/same frame of reference/)
    expect(bestReferenced({ ...refersTo, frameOfReferenceUid: '2.25.99' }, [scans[1]])).toBeUndefined()
  })
})

describe('RTSTRUCT', () => {
  const square = (grid, from, to, k) =>
    [
      [from, from],
      [to, from],
      [to, to],
      [from, to],
    ].map(([i, j]) => transformPoint(grid.voxelToLps, [i, j, k]))
  const within = (from, to, i, j) => Math.min(i, j) > from && Math.max(i, j) < to

  test('a ring keeps its hole and the island in it, however the image is stored', () =>
    fc.assert(
      fc.asyncProperty(anyGrid(9, 12), async (grid) => {
        const contours = [1, 4].flatMap((k) => [
          square(grid, 0.5, 7.5, k),
          square(grid, 1.5, 6.5, k),
          square(grid, 3.5, 4.5, k),
        ])
        const mask = maskOf(
          grid,
          ([i, j, k]) =>
            (k === 1 || k === 4) && (within(0.5, 7.5, i, j) !== within(1.5, 6.5, i, j) || (i === 4 && j === 4)),
        )
        for (const image of [grid, canonicalGrid(grid)]) {
          expect(await onGrid(rtstructOf([contours]), image)).toEqual([...resampleNearest(mask, image).voxels])
        }
      }),
      { ...SEEDED, numRuns: 25 },
    ))

  test('neighbours share a label map, and a structure around them gets a layer of its own', async () => {
    const parts = [
      [0.5, 3.5],
      [3.5, 6.5],
      [-0.5, 8.5],
    ].map(([from, to]) => [2, 3].map((k) => square(UNEVEN_GRID, from, to, k)))
    const layers = await loadAll(folderOf(rtstructOf(parts)), UNEVEN_GRID)
    expect(layers.map(({ volume }) => volume.voxels.filter(Boolean).length)).toEqual([2 * 18, 2 * 81])
  })

  test('contours fill their slabs on a finer, oblique grid', async () => {
    const contours = [1, 2, 3, 4].map((k) => square(UNEVEN_GRID, 0.5, 7.5, k))
    for (const radians of [0, 0.4]) {
      const turn = rotation([radians, 0, radians], [-17, 18, 39])
      const fine = {
        dimensions: [50, 60, 70],
        voxelToLps: compose(turn, scaling([0.3, 0.3, 0.3], [-24.01, 10.01, 29.01])),
      }
      const toCoarse = indexMap(fine, UNEVEN_GRID)
      const { voxels } = maskOf(fine, (index) => {
        const [i, j, k] = transformPoint(toCoarse, index)
        return within(0.5, 7.5, i, j) && within(0.5, 4.5, k, k)
      })
      const wrong = (await onGrid(rtstructOf([contours]), fine)).filter((value, at) => value !== voxels[at])
      expect(wrong.length / voxels.filter(Boolean).length).toBeLessThan(0.02)
    }
  })

  test('with its images in the same folder, it is filled on their grid', async () => {
    const path = folderOf(...imagesOf(numbered(UNEVEN_GRID)), rtstructOf([[square(UNEVEN_GRID, 0.5, 2.5, 3)]]))
    const { map } = await readLabelMap({ path })
    expect([...map.voxels]).toEqual([...maskOf(UNEVEN_GRID, ([i, j, k]) => k === 3 && within(0.5, 2.5, i, j)).voxels])
  })
})
