import { readdirSync, truncateSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { expect, test } from 'vitest'
import { scaling } from '../../../src/core/volume/affine.ts'
import { imagesOf, writeImages } from '../../support/dicom.ts'
import { scratchFolder, sharedData } from '../../support/files.ts'
import { ballImage, ballMask, saved } from '../../support/scans.ts'
import { digestsOf, filesWithin, serve } from '../../support/service.ts'

/** Imports files by name, and tells which scans each mask went to. */
async function attachments(api, scans, masks, firstSeed) {
  const folder = scratchFolder()
  for (const [index, name] of scans.entries()) await saved(join(folder, `${name}.nii`), ballImage(firstSeed + index))
  for (const name of masks) await saved(join(folder, `${name}.nii`), ballMask())
  const { seriesIds, skipped, doubtful } = await api.run('imports', { paths: [folder] })
  const pairs = skipped.map(({ path }) => `${basename(path, '.nii')} left out`)
  pairs.push(...doubtful.map(({ path }) => `${basename(path, '.nii')} doubted`))
  for (const id of seriesIds) {
    const { name } = await api.get(`series/${id}`)
    for (const mask of await api.get(`segmentations/of-series/${id}`)) pairs.push(`${mask.name} on ${name}`)
  }
  return pairs.sort()
}

test('a label volume goes to the scans that its name points at, and a guess is never silent', async () => {
  const { api } = await serve()
  const cases = [
    [['t1', 'flair'], ['labels'], ['labels on flair', 'labels on t1']],
    [['t1_mprage', 't2_tse'], ['mask'], ['mask doubted', 'mask on t1_mprage', 'mask on t2_tse']],
    [['t1_smith', 't1_jones'], ['mask'], ['mask left out']],
    [['anything'], ['rater'], ['rater doubted', 'rater on anything']],
    [['anything'], ['labels'], ['labels on anything']],
    [['jones'], ['smith_mask'], ['smith_mask doubted', 'smith_mask on jones']],
    [['t1_smith', 't2_jones'], ['smith_and_jones_mask'], ['smith_and_jones_mask left out']],
    [['t1_smith', 't1_jones', 't2_jones'], ['mask'], ['mask left out']],
    [['t1', 'jones_t1'], ['smith_seg'], ['smith_seg doubted', 'smith_seg on t1']],
    [['smith/scan'], ['jones/scan_mask'], ['scan_mask doubted', 'scan_mask on scan']],
    [['smith/t1'], ['jones/labels'], ['labels doubted', 'labels on t1']],
    [
      ['case1_t1', 'case2_t1', 'case12_t1'],
      ['case2_seg', 'case12_seg'],
      ['case12_seg on case12_t1', 'case2_seg on case2_t1'],
    ],
    [
      ['smith', 'jones'],
      ['jones-mask', 'mask'],
      ['jones-mask on jones', 'mask left out'],
    ],
    [['scan1', 'scan2'], ['seg1'], ['seg1 left out']],
    [['case1'], ['case2_seg'], ['case2_seg left out']],
    [['images/hip_07_0000', 'images/hip_08_0000'], ['labels/hip_08'], ['hip_08 on hip_08_0000']],
    [['a/t1', 'b/t1'], ['c/labels'], ['labels left out']],
    [['images/hip_7_0000', 'images/hip_7_0001'], ['labelsTr/hip_7'], ['hip_7 on hip_7_0000', 'hip_7 on hip_7_0001']],
    [['case_0000', 'case_0001'], ['case_0001_seg'], ['case_0001_seg on case_0001']],
    [['images/case_0001', 'images/case_0002'], ['labels/case_0002'], ['case_0002 on case_0002']],
    [['images/case_0001_0000'], ['labels/case_0001'], ['case_0001 on case_0001_0000']],
    [['image_0000', 'image_0001'], ['mask'], ['mask left out']],
    [['smith/scan'], ['Segal/scan_mask'], ['scan_mask doubted', 'scan_mask on scan']],
    [['smith/images/scan'], ['jones/masks/scan'], ['scan doubted', 'scan on scan']],
    [['smith/before/scan'], ['jones/before/scan_mask'], ['scan_mask doubted', 'scan_mask on scan']],
    [['images/train/7'], ['ground_truth/train/7'], ['7 on 7']],
    [['sub-1/anat/sub-1_T1w'], ['derivatives/ann/sub-1/anat/sub-1_dseg'], ['sub-1_dseg on sub-1_T1w']],
  ]
  for (const [index, [scans, masks, expected]] of cases.entries()) {
    expect.soft(await attachments(api, scans, masks, 10 * index)).toEqual(expected)
  }
})

/** Writes volumes into one folder, and imports just those. */
function importer(api, folder = scratchFolder()) {
  return async (...files) => {
    const paths = await Promise.all(files.map(([name, volume]) => saved(join(folder, name), volume)))
    return api.run('imports', { paths })
  }
}

/** The library's patients as "name: scans", each of whom must have one study. */
async function patients(api) {
  const all = [...Map.groupBy(await api.get('series'), ({ patient }) => patient.key).values()]
  expect(new Set(all.flat().map(({ studyId }) => studyId)).size).toBe(all.length)
  const scansOf = (series) => series.map(({ name }) => name).sort()
  return all.map((series) => `${series[0].patient.name}: ${scansOf(series).join(' ')}`).sort()
}

test.for([
  ['t1', 'labels'],
  ['scan', 'scan_mask'],
])('in a folder used for one patient after another, no mask meets another’s %s silently', async (names) => {
  const { api } = await serve()
  const [scan, mask] = names.map((name) => `${name}.nii`)
  const bring = importer(api)
  const [first] = (await bring([scan, ballImage(1)])).seriesIds
  expect((await bring([mask, ballMask(8)])).doubtful).toMatchObject([{ seriesId: first }])
  const second = await bring([scan, ballImage(2)], [mask, ballMask(9)])
  expect(second).toMatchObject({ doubtful: [], segmentations: [{ seriesId: second.seriesIds[0] }] })
  expect(await api.get(`segmentations/of-series/${first}`)).toHaveLength(1)
  expect((await bring([mask, ballMask(10)])).skipped[0].reason).toMatch('do not tell')
  const leftBehind = await bring([scan, ballImage(3)], [mask, ballMask(9)])
  expect(leftBehind.doubtful).toMatchObject([{ reason: expect.stringMatching('already on another scan') }])
  expect(await patients(api)).toHaveLength(3)
})

test.for([
  ['p01_t1 p01_flair P02_T1 p02_flair', ['f (p01): p01_flair p01_t1', 'f (P02): P02_T1 p02_flair']],
  ['p01_t1 p02_flair', ['f (p01): p01_t1', 'f (p02): p02_flair']],
  ['t1_smith t1_jones t2_jones', ['f (jones): t1_jones t2_jones', 'f (smith): t1_smith']],
  ['smith jones', ['f (jones): jones', 'f (smith): smith']],
  ['case_0000 case_0001', ['f (case 0000): case_0000', 'f (case 0001): case_0001']],
  ['t1 t1_post swi', ['f: swi t1 t1_post']],
  ['knee_sag knee_cor', ['f: knee_cor knee_sag']],
  ['t1_mprage_5 t2_tse_7', ['f: t1_mprage_5 t2_tse_7']],
  ['sub-1/sub-1_run-1_T1w sub-1/sub-1_run-2_T1w', ['sub-1: sub-1_run-1_T1w sub-1_run-2_T1w']],
  [
    'imagesTs/hip_7_0000 imagesTs/hip_7_0001 imagesTs/hip_8_0000',
    ['imagesTs (hip 7): hip_7_0000 hip_7_0001', 'imagesTs (hip 8): hip_8_0000'],
  ],
])('the files %s are filed by whom they name', async ([names, expected]) => {
  const { api } = await serve()
  const files = names.split(' ').map((name, seed) => [`${name}.nii`, ballImage(seed)])
  await importer(api, join(scratchFolder(), 'f'))(...files)
  expect(await patients(api)).toEqual(expected.sort())
})

test('files that come one by one join their own subject, and of a replaced file the latest', async () => {
  const { api } = await serve()
  const bring = importer(api, join(scratchFolder(), 'f'))
  for (const [seed, name] of ['p1_t1', 'p2_t1', 'p1_t2', 'p2_t1', 'p2_pd'].entries()) {
    await bring([`${name}.nii`, ballImage(seed)])
  }
  expect(await patients(api)).toEqual(['f (p2): p2_pd p2_t1', 'f (p2): p2_t1', 'f: p1_t1 p1_t2'])
})

test('a contrast that comes later joins its patient and shares their mask, as these are now named', async () => {
  const { api } = await serve()
  const bring = importer(api)
  const files = [
    ['t1.nii', ballImage(1)],
    ['labels.nii', ballMask()],
  ]
  const [{ id, seriesId }] = (await bring(...files)).segmentations
  await api.patch(`series/${seriesId}`, { patientName: 'Doe' })
  await api.patch(`segmentations/${id}`, { name: 'Manual', reviewed: true })
  const later = await bring(...files, ['flair.nii', ballImage(2)])
  expect(later).toMatchObject({ segmentations: [], doubtful: [] })
  expect(await patients(api)).toEqual(['Doe: flair t1'])
  const onFlair = () => api.get(`segmentations/of-series/${later.seriesIds[0]}`)
  expect(await onFlair()).toMatchObject([{ name: 'Manual', reviewed: true }])
  await api.post('deletions', { ids: [id] })
  expect(await onFlair()).toEqual([])
})

test('a mask of several contrasts is counted, renamed and deleted as one, and outlives any of them', async () => {
  const { api } = await serve()
  const folder = scratchFolder()
  for (const [seed, name] of ['t1', 't2', 'pd'].entries()) await saved(join(folder, `${name}.nii`), ballImage(seed))
  await saved(join(folder, 'labels.nii'), ballMask())
  const { seriesIds, segmentations } = await api.run('imports', { paths: [folder] })
  const on = async (id) => api.get(`segmentations/of-series/${id}`)
  expect(segmentations).toHaveLength(1)
  await api.patch(`segmentations/${segmentations[0].id}`, { name: 'Manual', reviewed: true })
  await api.post('deletions', { ids: [segmentations[0].seriesId] })
  const [a, b] = seriesIds.filter((id) => id !== segmentations[0].seriesId)
  expect([...(await on(a)), ...(await on(b))]).toMatchObject(Array(2).fill({ name: 'Manual', reviewed: true }))
  await api.post('deletions', { ids: [(await on(a))[0].id] })
  expect(await on(b)).toEqual([])
})

test('a second import skips what is there, lists what is unreadable, and changes no source file', async () => {
  const { api, library } = await serve()
  const folder = scratchFolder()
  await saved(join(folder, 't1.nii.gz'), ballImage())
  await saved(join(folder, 'labels.nii.gz'), ballMask())
  writeFileSync(join(folder, 'broken.nii.gz'), 'not a scan')
  const before = digestsOf(folder)
  const first = await api.run('imports', { paths: [folder, join(folder, 'absent')] })
  expect(first.skipped.map(({ path }) => basename(path)).sort()).toEqual(['absent', 'broken.nii.gz'])
  const second = await api.run('imports', { paths: [folder] })
  expect(second).toMatchObject({ seriesIds: [], segmentations: [] })
  expect(second.duplicates.map(({ seriesId }) => seriesId)).toEqual([first.seriesIds[0], first.seriesIds[0]])
  expect(digestsOf(folder)).toEqual(before)
  expect(readdirSync(join(library, 'work'))).toEqual(['reserve'])
})

test('a mask that is put on a scan by hand is placed by world coordinates, or refused', async () => {
  const { api } = await serve()
  const folder = scratchFolder()
  const [ontoSeriesId] = (await api.run('imports', { paths: [await saved(join(folder, 'a.nii'), ballImage())] }))
    .seriesIds
  const moved = async (origin) => {
    const path = await saved(join(folder, 'mask.nii'), { ...ballMask(), voxelToLps: scaling([1, 1.2, 2.5], origin) })
    return api.run('imports', { paths: [path], ontoSeriesId })
  }
  const [{ id }] = (await moved([-17, 14, 33])).segmentations
  expect((await api.bytes(`segmentations/${id}/voxels`)).slice(3)).toEqual(ballMask().voxels.slice(0, -3))
  expect((await moved([500, 14, 33])).skipped[0].reason).toMatch('outside the image')
})

test.for([
  ['seg_highdicom', 'seg'],
  ['seg_dcmqi_liver', 'seg'],
  ['rtstruct_mr_sts008', 'rtstruct'],
])('%s finds its series, but only once that is in the library', async ([name, masks], context) => {
  const folder = sharedData(context, `formats/${name}`)
  const { api } = await serve()
  const early = await api.run('imports', { paths: [join(folder, masks)] })
  expect(early.skipped[0].reason).toMatch('not in the library')
  const { seriesIds } = await api.run('imports', { paths: [join(folder, 'dicom')] })
  const { segmentations, skipped } = await api.run('imports', { paths: [join(folder, masks)] })
  expect(skipped).toEqual([])
  expect(segmentations[0].seriesId).toBe(seriesIds[0])
  expect((await api.bytes(`segmentations/${segmentations[0].id}/voxels`)).some(Boolean)).toBe(true)
})

test('a DICOM series keeps its headers, so that its exported SEG comes back voxel for voxel, and to no other patient', async () => {
  const { api } = await serve()
  const paths = [writeImages(scratchFolder(), imagesOf(ballImage()))]
  const [seriesId] = (await api.run('imports', { paths })).seriesIds
  const { id } = await api.post('segmentations', {
    seriesId,
    name: 'Drawn',
    labels: [{ value: 1, name: 'Spot', colour: '#ff0000' }],
  })
  await api.post(`segmentations/${id}/edits`, Uint32Array.of(1234, 77, 1))
  const { path } = await api.run('exports', {
    segmentationId: id,
    format: 'dicom-seg',
    folder: scratchFolder(),
    name: 'seg',
  })
  const [back] = (await api.run('imports', { paths: [path] })).segmentations
  expect(back.seriesId).toBe(seriesId)
  expect(await api.bytes(`segmentations/${back.id}/voxels`)).toEqual(await api.bytes(`segmentations/${id}/voxels`))

  const stranger = { PatientID: 'other', StudyInstanceUID: '2.25.77', FrameOfReferenceUID: '2.25.78' }
  const other = await api.run('imports', { paths: [writeImages(scratchFolder(), imagesOf(ballImage(), stranger))] })
  const byHand = await api.run('imports', { paths: [path], ontoSeriesId: other.seriesIds[0] })
  expect(byHand).toMatchObject({ segmentations: [], skipped: [{ reason: expect.stringMatching('another patient') }] })
  await api.post('deletions', { ids: [seriesId] })
  expect((await api.run('imports', { paths: [path] })).doubtful[0].reason).toMatch('another patient')
})

test('a gap is kept with its series, and stops a segmentation that has no consent', async () => {
  const { api } = await serve()
  const paths = [writeImages(scratchFolder(), imagesOf(ballImage()).toSpliced(8, 1))]
  const [seriesId] = (await api.run('imports', { paths })).seriesIds
  expect((await api.get(`series/${seriesId}`)).gaps).toHaveLength(1)
  await expect(api.run('brain/segment', { seriesId, runs: [{}] })).rejects.toThrow('consent')
})

test('DICOM files that are chosen one by one make one series', async () => {
  const { api } = await serve()
  const paths = filesWithin(writeImages(scratchFolder(), imagesOf(ballImage())))
  const { seriesIds } = await api.run('imports', { paths })
  expect(seriesIds).toHaveLength(1)
  expect((await api.get(`series/${seriesIds[0]}`)).grid.dimensions).toContain(paths.length)
})

test('a series remembers that its last slice was unreadable, and that it was compressed with loss', async () => {
  const { api } = await serve()
  const folder = writeImages(scratchFolder(), imagesOf(ballImage(), { LossyImageCompression: '01' }))
  truncateSync(join(folder, 'IM19'), 1000)
  const { seriesIds, skipped } = await api.run('imports', { paths: [folder] })
  expect(skipped.map(({ path }) => basename(path))).toEqual(['IM19'])
  const { warnings, lossy } = await api.get(`series/${seriesIds[0]}`)
  expect(warnings).toContainEqual(expect.stringMatching('may be incomplete'))
  expect(lossy).toBe(true)
})

test('the mask in a MATLAB file goes to the image in that file', async (context) => {
  const { api } = await serve()
  const { seriesIds, segmentations, doubtful } = await api.run('imports', {
    paths: [sharedData(context, 'brain/cs736')],
  })
  expect([segmentations.map(({ seriesId }) => seriesId), doubtful]).toEqual([seriesIds, []])
})
