import { readdirSync, symlinkSync } from 'node:fs'
import { basename, join } from 'node:path'
import { zipSync } from 'fflate'
import { describe, expect, test } from 'vitest'
import { findScans, findScansIn } from '../../../src/formats/find.ts'
import { readScan } from '../../../src/formats/read.ts'
import { encodeDicom, imagesOf, writeImages } from '../../support/dicom.ts'
import { scratchFolder } from '../../support/files.ts'
import { bytesOf, expectSameInWorld, loadAll, numbered, written } from '../../support/reading.ts'
import { UNEVEN_GRID } from '../../support/volumes.ts'

const VOLUME = numbered(UNEVEN_GRID)
const seriesIn = (folder, common?) =>
  Object.fromEntries(imagesOf(VOLUME, common).map((image, k) => [`${folder}/IM${k}`, encodeDicom(image)]))
const nhdr = (name) => `NRRD0004\ntype: uint16\nsizes: 13 9 7\nencoding: raw\ndata file: ${name}\n`
const mhd = (name) => `NDims = 3\nDimSize = 13 9 7\nElementType = MET_USHORT\nElementDataFile = ${name}\n`

function folderOf(files) {
  const folder = scratchFolder()
  for (const [name, content] of Object.entries(files)) written(folder, name, content)
  return folder
}

function zipOf(files, folder = scratchFolder()) {
  const entries = Object.entries(files).map(([name, content]) => [name, new Uint8Array(Buffer.from(content))])
  return written(folder, 'scans.zip', zipSync(Object.fromEntries(entries)))
}

describe.for([
  ['folder', folderOf],
  ['zip archive', zipOf],
])('a %s', ([, pack]) => {
  test('from a hospital CD gives what is good and lists the rest', async () => {
    const second = seriesIn('dicom/Pat2/Se1', { PatientID: 'T2' })
    const progress = []
    const path = pack({
      ...seriesIn('DICOM/PAT1/ST1/SE1'),
      ...second,
      'dicom/Pat2/Se1/IM3': second['dicom/Pat2/Se1/IM3'].subarray(0, -50),
      'Copy/IM0.DCM': seriesIn('')['/IM0'],
      DICOMDIR: encodeDicom({ SOPClassUID: '1.2.840.10008.1.3.10' }),
      'REPORT/SR1': encodeDicom({ SOPClassUID: '1.2.840.10008.5.1.4.1.1.88.11' }),
      'Report.PDF': '%PDF-1.4 ...',
      'Viewer/VIEWER.EXE': 'MZ'.padEnd(999, '\0'),
      'Viewer/viewer.jar': 'PK\x03\x04',
      '__MACOSX/._IM0': 'resource fork',
    })
    const { scans, skipped } = await findScans(path, (step) => progress.push(step))
    expect(scans.map(({ name, dicom }) => [name, dicom.patientId])).toEqual([
      ['series-7', 'T1'],
      ['series-7_2', 'T2'],
    ])
    expectSameInWorld((await scans[0].load()).volume, VOLUME)
    expect((await scans[1].load()).gaps).toHaveLength(1)
    expect(skipped.filter(({ damaged }) => damaged).map(({ path }) => basename(path))).toEqual(['IM3'])
    expect(skipped.map(({ reason }) => reason).join()).toMatch(/second copy/)
    expect([skipped.length, progress.length > 0]).toEqual([6, true])
    await expect(readScan({ path })).rejects.toThrow(/holds 2 volumes.*series-7, series-7_2/)
    expect((await readScan({ path, series: '2' })).dicom.patientId).toBe('T2')
  })

  test('with a damaged last slice says that the scan may be incomplete', async () => {
    const { warnings } = await readScan({
      path: pack({ ...seriesIn('a'), 'a/IM6': seriesIn('a')['a/IM6'].subarray(0, 300) }),
    })
    expect(warnings.join()).toMatch(/may be incomplete/)
  })

  test('pairs a detached header with its data, whatever their letter case', async () => {
    const { scans, skipped } = await findScans(
      pack({ 'x/a.nhdr': nhdr('./a.raw'), 'x/b.mhd': mhd('A.RAW'), 'x/a.raw': bytesOf(VOLUME.voxels) }),
    )
    for (const scan of scans) expect((await scan.load()).volume.voxels).toEqual(VOLUME.voxels)
    expect([scans.length, skipped]).toEqual([2, []])
  })
})

describe('paths cannot leave their folder', () => {
  test('in a detached header', async () => {
    const root = folderOf({ 'other.raw': bytesOf(VOLUME.voxels) })
    for (const name of ['../other.raw', '..\\other.raw', 'a/../../other.raw', join(root, 'other.raw'), 'C:other.raw']) {
      for (const path of [written(root, 'in/a.nhdr', nhdr(name)), written(root, 'in/a.mhd', mhd(name))]) {
        await expect(findScans(path)).rejects.toThrow(/lies outside its folder/)
      }
    }
  })

  test('in an archive, of which nothing is written', async () => {
    const root = folderOf({ 'in/other.raw': bytesOf(VOLUME.voxels) })
    const outside = { '../out': 'x', [join(root, 'out')]: 'x', 'a\\..\\..\\out': 'x', 'a.nhdr': nhdr('other.raw') }
    const { scans, skipped } = await findScans(zipOf({ ...seriesIn('a'), ...outside }, join(root, 'in')))
    expectSameInWorld((await scans[0].load()).volume, VOLUME)
    expect(skipped.map(({ reason }) => reason)).toEqual([
      ...Array(3).fill('its path leads out of the archive'),
      'its other half, “other.raw”, is missing',
    ])
    expect(readdirSync(root, { recursive: true }).sort()).toEqual([
      'in',
      join('in', 'other.raw'),
      join('in', 'scans.zip'),
    ])
  })

  test('in a DICOMDIR', async () => {
    const records = [
      ['IM', 'IM0'],
      ['..', 'OTHER', 'IM0'],
    ].map((ReferencedFileID) => ({ DirectoryRecordType: 'IMAGE', ReferencedFileID }))
    const root = folderOf({
      ...seriesIn('CD/IM'),
      ...seriesIn('OTHER', { PatientID: 'T2' }),
      'CD/DICOMDIR': encodeDicom({ SOPClassUID: '1.2.840.10008.1.3.10', DirectoryRecordSequence: records }),
    })
    expect((await loadAll(join(root, 'CD/DICOMDIR'))).map(({ dicom }) => dicom.patientId)).toEqual(['T1'])
  })

  test("in a volume's name", async () => {
    const [{ name }] = await loadAll(writeImages(scratchFolder(), imagesOf(VOLUME, { SeriesNumber: '../../x' })))
    expect(name).toBe('series')
  })
})

test('files that are given together make one series, and a missing one is listed', async () => {
  const root = folderOf(seriesIn('a'))
  const { scans, skipped } = await findScansIn(
    [...Object.keys(seriesIn('a')), 'a/IM0', 'absent'].map((name) => join(root, name)),
  )
  expectSameInWorld((await scans[0].load()).volume, VOLUME)
  expect([scans.length, skipped.map(({ reason }) => reason)]).toEqual([
    1,
    ['cannot be read: no such file or directory'],
  ])
})

test('a link back to a parent folder is followed once', async () => {
  const root = folderOf(seriesIn('a'))
  symlinkSync(root, join(root, 'a/loop'), 'junction')
  expect((await findScans(root)).skipped).toEqual([])
})

test('a file whose name really has a hash in it is taken as it is', async () => {
  expect(await loadAll(written(scratchFolder(), 'scan#2', seriesIn('')['/IM0']))).toHaveLength(1)
})

test('an archive is held to the sizes that it states, and they to the limits', async () => {
  const stating = (size, count = 1) => {
    const zip = Buffer.from(
      zipSync(Object.fromEntries(Array.from({ length: count }, (_, n) => [`f${n}`, new Uint8Array(1 << 16)]))),
    )
    for (let at = 0; (at = zip.indexOf('PK\x01\x02', at + 1)) > 0;) zip.writeUInt32LE(size, at + 24)
    return findScans(written(scratchFolder(), 'a.zip', zip))
  }
  await expect(stating(100)).rejects.toThrow(/unpacks to more data/)
  await expect(stating(0xffff_0000, 20)).rejects.toThrow(/limit of 64 GiB/)
})
