import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { seededRandom } from '../../../src/core/random.ts'
import { scaling } from '../../../src/core/volume/affine.ts'
import { BRAIN_LABELS } from '../../../src/core/volume/label-tables.ts'
import { voxelCount } from '../../../src/core/volume/volume.ts'
import { readLabelMap } from '../../../src/formats/read.ts'
import { scratchFolder } from '../../support/files.ts'
import { ballImage, ballMask, saved, SMALL_GRID } from '../../support/scans.ts'
import { addCase, contentOf, filesWithin, serve } from '../../support/service.ts'
import { volumeOf } from '../../support/volumes.ts'

const COUNT = voxelCount(SMALL_GRID)

test('a study outlives its source and a crash, with its window, names and notes', async () => {
  const first = await serve()
  const { seriesId, maskId, path } = await addCase(first.api)
  await first.api.patch(`series/${seriesId}`, { name: 'Renamed', notes: 'Ünï 漢', window: { lower: 3, upper: 700 } })
  await first.api.patch(`segmentations/${maskId}`, { reviewed: true, side: 'left' })
  const before = await contentOf(first.api)
  rmSync(path)
  await first.stop('SIGKILL')
  const { api } = await serve(first.library)
  expect(await contentOf(api)).toEqual(before)
  expect(before[seriesId]).toMatchObject({ name: 'Renamed', notes: 'Ünï 漢', window: { lower: 3, upper: 700 } })
  expect(new Int16Array((await api.bytes(`series/${seriesId}/voxels`)).buffer)).toEqual(ballImage().voxels)
})

test('more than a hundred edits, some with labels above 255, come back as they were drawn', async () => {
  const { api, library } = await serve()
  const { maskId } = await addCase(api)
  const random = seededRandom(3)
  const expected = new Uint16Array(COUNT).fill(2, 100, 150)
  for (let stroke = 0; stroke < 120; stroke++) {
    const [offset, length, label] = [COUNT - 400, 400, stroke > 50 ? 1000 : 4].map((limit) =>
      Math.floor(random() * limit),
    )
    expected.fill(label, offset, offset + length)
    await api.post(`segmentations/${maskId}/edits`, Uint32Array.of(offset, length, label))
  }
  expect(new Uint16Array((await api.bytes(`segmentations/${maskId}/voxels`)).buffer)).toEqual(expected)
  expect(readdirSync(join(library, 'items', maskId)).length).toBeLessThan(40)
})

test('an edit ends a review, and one that does not fit changes nothing', async () => {
  const { api } = await serve()
  const { maskId } = await addCase(api)
  const edits = `segmentations/${maskId}/edits`
  await api.patch(`segmentations/${maskId}`, { reviewed: true })
  const before = await contentOf(api)
  await expect(api.post(edits, Uint32Array.of(0, 1, 1, COUNT - 1, 2, 1))).rejects.toThrow('does not fit')
  await expect(api.post(edits, Uint32Array.of(0, 1))).rejects.toThrow('incomplete')
  expect(await contentOf(api)).toEqual(before)
  expect(await api.post(edits, Uint32Array.of(0, 1, 1))).toMatchObject({ reviewed: false, revision: 2 })
})

test('an imported mask is kept as it is, and its copy lands on another series by world coordinates', async () => {
  const { api } = await serve()
  const folder = scratchFolder()
  const flipped = { dimensions: [40, 36, 20], voxelToLps: scaling([1, 1.2, -2.5], [-20, 14, 33 + 19 * 2.5]) }
  await saved(join(folder, 't1.nii'), ballImage(0))
  await saved(join(folder, 't2.nii'), ballImage(1, flipped))
  const mask = ballMask()
  await saved(join(folder, 'labels.nii'), mask)
  const { seriesIds, segmentations } = await api.run('imports', { paths: [folder] })
  expect(segmentations).toEqual([{ id: expect.any(String), seriesId: seriesIds[0] }])
  const path = `segmentations/${segmentations[0].id}`
  await expect(api.post(`${path}/edits`, Uint32Array.of(0, 1, 1))).rejects.toThrow('Edit a copy')
  await expect(api.patch(path, { labels: BRAIN_LABELS })).rejects.toThrow('Edit a copy')

  const copy = await api.post(`${path}/copy`, { seriesId: seriesIds[1] })
  const expected = volumeOf(flipped, Uint8Array, ([i, j, k]) => mask.voxels[i + 40 * (j + 36 * (19 - k))])
  expect(await api.bytes(`segmentations/${copy.id}/voxels`)).toEqual(expected.voxels)
  expect(copy).toMatchObject({ origin: 'manual', copiedFrom: 'labels' })
  const stranger = await addCase(api, 'Roe', 5)
  await expect(api.post(`${path}/copy`, { seriesId: stranger.seriesId })).rejects.toThrow('its own study')
})

test('a deletion can be undone, and once final leaves no trace in any file', async () => {
  const { api, library } = await serve()
  const kept = await addCase(api, 'Kept', 1)
  const { seriesId, maskId } = await addCase(api, 'Quixotic')
  await api.patch(`series/${seriesId}`, { notes: 'Quixotic has a long history. '.repeat(2000) })
  await api.patch(`series/${seriesId}`, { notes: 'Quixotic again' })
  await api.patch(`segmentations/${maskId}`, { name: 'Quixotic mask' })
  const before = await contentOf(api)
  const traces = () =>
    filesWithin(library).filter((path) => new RegExp(`Quixotic|${seriesId}`).test(path + readFileSync(path)))

  const undone = await api.post('deletions', { ids: [seriesId] })
  expect(Object.keys(await contentOf(api))).toEqual([kept.seriesId, kept.maskId])
  await api.post(`deletions/${undone.deletionId}/undo`)
  expect(await contentOf(api)).toEqual(before)
  expect(traces()).toContain(join(library, 'library.sqlite'))

  const { deletionId } = await api.post('deletions', { ids: [seriesId] })
  await api.post(`deletions/${deletionId}/finish`)
  expect(traces()).toEqual([])
  await expect(api.post(`deletions/${deletionId}/undo`)).rejects.toThrow('no longer')
  expect(readdirSync(join(library, 'items')).sort()).toEqual([kept.seriesId, kept.maskId].sort())
})

test('a deletion that a crash interrupts is finished at the next start', async () => {
  const { api, library, stop } = await serve()
  await api.post('deletions', { ids: [(await addCase(api, 'Quixotic')).seriesId] })
  await stop('SIGKILL')
  await serve(library)
  expect(filesWithin(library).filter((path) => readFileSync(path).includes('Quixotic'))).toEqual([])
})

test('an export holds the latest edit and no identity, and replaces a file only when told to', async () => {
  const { api, library } = await serve()
  const { maskId } = await addCase(api, 'Quixotic')
  const request = { segmentationId: maskId, format: 'nifti', folder: scratchFolder(), name: '../../mask' }
  const { path } = await api.run('exports', request)
  expect(filesWithin(request.folder)).toEqual([path])
  await api.post(`segmentations/${maskId}/edits`, Uint32Array.of(0, 7, 3))
  const stamp = statSync(path).mtimeMs
  expect(await api.post('exports/target', request)).toEqual({ path, exists: true })
  await expect(api.run('exports', request)).rejects.toThrow('exists')
  expect(statSync(path).mtimeMs).toBe(stamp)
  await api.run('exports', { ...request, overwrite: true })
  const { map } = await readLabelMap({ path })
  expect(map.voxels).toEqual(new Uint8Array(COUNT).fill(2, 100, 150).fill(3, 0, 7))
  expect(map).toMatchObject({ labels: BRAIN_LABELS, origin: 'manual', reviewed: false })
  for (const format of ['report', 'csv']) {
    expect(readFileSync((await api.run('exports', { ...request, format })).path, 'utf8')).not.toContain('Quixotic')
  }
  await expect(api.run('exports', { ...request, folder: join(library, 'items') })).rejects.toThrow("library's own")
})

test('a report names the patient of a file only when it is asked to', async () => {
  const { api } = await serve()
  const { maskId: segmentationId } = await addCase(api, 'Quixotic')
  const report = async (identity) => {
    const request = { segmentationId, format: 'report', folder: scratchFolder(), name: 'report', options: { identity } }
    return readFileSync((await api.run('exports', request)).path, 'utf8')
  }
  expect(await report(true)).toContain('Quixotic')
  expect(await report(false)).not.toContain('Quixotic')
})
