// Read back with dicom-parser alone, so that a mistake shared with our own readers would show.
import { spawnSync } from 'node:child_process'
import { parseDicom } from 'dicom-parser'
import { expect, test } from 'vitest'
import { scaling } from '../../../src/core/volume/affine.ts'
import { KNEE_LABELS } from '../../../src/core/volume/label-tables.ts'
import { exported, headersFor } from '../../support/exporting.ts'
import { scratchFolder } from '../../support/files.ts'
import { UNEVEN_GRID, volumeOf } from '../../support/volumes.ts'

const items = (dataset, tag) => dataset.elements[tag].items.map((item) => item.dataSet)
const within = (dataset, ...tags) => tags.reduce((inner, tag) => items(inner, tag)[0], dataset)
const numbers = (dataset, tag) => dataset.string(tag).split('\\').map(Number)

/** A femur in slices 1 and 2, and one voxel of tibia at (11, 2, 5). */
const knee = (grid = UNEVEN_GRID) => ({
  ...volumeOf(grid, Uint8Array, ([i, j, k]) =>
    i < 5 && (k === 1 || k === 2) ? 1 : 3 * Number(i === 11 && j === 2 && k === 5),
  ),
  labels: KNEE_LABELS,
  side: 'left',
  origin: 'automatic',
})

test.for([2.5, -2.5])(
  'pitfalls 2, 11 and 13: a SEG with slices %d mm apart puts a voxel in its place',
  async (stepMm) => {
    const map = knee({ ...UNEVEN_GRID, voxelToLps: scaling([0.7, 1.1, stepMm], [-20, 14, 33]) })
    const seg = parseDicom((await exported(scratchFolder(), map, 'dicom-seg')).bytes)
    expect(numbers(within(seg, 'x52009229', 'x00289110'), 'x00280030')).toEqual([
      expect.closeTo(1.1),
      expect.closeTo(0.7),
    ])
    const frame = items(seg, 'x52009230')[2]
    expect(numbers(within(frame, 'x00209113'), 'x00200032')).toEqual([-20, 14, 33 + 5 * stepMm])
    expect(within(frame, 'x00089124', 'x00082112').string('x00081155')).toBe('2.25.105')

    const { dataOffset, length } = seg.elements.x7fe00010
    const bits = Array.from(
      { length: 8 * length },
      (_, bit) => (seg.byteArray[dataOffset + (bit >> 3)] >> (bit & 7)) & 1,
    )
    expect(length).toBe(44)
    expect(bits.indexOf(1, 2 * 117)).toBe(2 * 117 + 11 + 2 * 13)
  },
)

test('segments carry coded anatomy, side and algorithm type, and every export has new UIDs', async () => {
  const [first, second] = [0, 1].map(() => exported(scratchFolder(), knee(), 'dicom-seg'))
  const [seg, again] = [parseDicom((await first).bytes), parseDicom((await second).bytes)]
  const tibia = items(seg, 'x00620002')[1]
  expect([tibia.uint16('x00620004'), tibia.string('x00620005'), tibia.string('x00620008')]).toEqual([
    2,
    'Tibia',
    'AUTOMATIC',
  ])
  expect(within(tibia, 'x0062000f').string('x00080100')).toBe('12611008')
  expect(within(tibia, 'x0062000f', 'x00620011').string('x00080104')).toBe('Left')
  for (const tag of ['x00080018', 'x0020000e']) expect(seg.string(tag)).not.toBe(again.string(tag))
  expect(seg.string('x0020000d')).toBe('2.25.1')
})

test("where uneven slices were resampled, contours lie in the images' own planes", async () => {
  const facts = { dicom: headersFor(UNEVEN_GRID, [0, 1.3, 5, 6]) }
  const structures = parseDicom((await exported(scratchFolder(), knee(), 'rtstruct', { facts })).bytes)
  const contours = items(items(structures, 'x30060039')[0], 'x30060040')
  expect(contours.map((contour) => numbers(contour, 'x30060050')[2])).toEqual([33 + 1.3 * 2.5])
  expect(within(contours[0], 'x30060016').string('x00081155')).toBe('2.25.101')
})

test.for(['dicom-seg', 'rtstruct'])(
  'dciodvfy finds no error in %s, even with odd names and anonymised headers',
  async (format, context) => {
    context.skip(spawnSync('dciodvfy').error !== undefined, 'needs dciodvfy, from dicom3tools')
    const map = { ...knee(), labels: KNEE_LABELS.with(0, { ...KNEE_LABELS[0], name: `a\\b\n${'ü'.repeat(80)}` }) }
    const dicom = { ...headersFor(map), studyDate: '***', frameOfReferenceUid: '' }
    const { path, warnings } = await exported(scratchFolder(), map, format, { facts: { dicom } })
    expect(spawnSync('dciodvfy', [path], { encoding: 'utf8' }).stderr).not.toMatch(/^Error/m)
    expect(warnings.join()).toContain('frame of reference')
  },
)

test('a source that is not DICOM is refused', async () => {
  await expect(exported(scratchFolder(), knee(), 'dicom-seg', { facts: {} })).rejects.toThrow('the scan is not DICOM')
})
