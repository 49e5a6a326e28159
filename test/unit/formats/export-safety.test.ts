import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { parse } from 'csv-parse/sync'
import { expect, test } from 'vitest'
import { EXPORT_FORMATS } from '../../../src/core/export-options.ts'
import { scaling, transformPoint } from '../../../src/core/volume/affine.ts'
import { crop } from '../../../src/core/volume/box.ts'
import { KNEE_LABELS } from '../../../src/core/volume/label-tables.ts'
import { indexOfOffset } from '../../../src/core/volume/volume.ts'
import { exported, headersFor } from '../../support/exporting.ts'
import { scratchFolder } from '../../support/files.ts'
import { parseStl } from '../../support/meshes.ts'
import { ballMask, saved, SMALL_GRID } from '../../support/scans.ts'

const ball = (name = 'Ball', value = 1) => {
  const mask = ballMask()
  return { ...mask, voxels: mask.voxels.map((set) => set * value), labels: [{ value, name, colour: '#ff0000' }] }
}
const patella = { ...ball('Patella', 5), labels: [KNEE_LABELS[4]] }
const textOf = ({ path, bytes }) => String(path.endsWith('.gz') ? gunzipSync(bytes) : bytes)

test.for(Object.keys(EXPORT_FORMATS))(
  '%s states side and review, and names the patient only if it is DICOM',
  async (format) => {
    const text = textOf(await exported(scratchFolder(), { ...patella, side: 'right' }, format))
    expect(text).toMatch(/right/i)
    expect(text).toMatch(/Not reviewed|"reviewed":false|right,no/)
    expect(/Müller|4711|2024-?05-?06/.test(text)).toBe(Boolean(EXPORT_FORMATS[format].needsDicom))
  },
)

test.for(['report', 'csv'])('%s names the patient on request', async (format) => {
  expect(textOf(await exported(scratchFolder(), ball(), format, { options: { identity: true } }))).toMatch(
    /Müller Zoë.*ID-4711/s,
  )
})

test("a knee's side comes from the scan's header if need be, and is never left open", async () => {
  const facts = { dicom: { ...headersFor(SMALL_GRID), laterality: 'L' } }
  expect((await exported(scratchFolder(), patella, 'nrrd', { facts })).notes).toEqual(['Left side. Not reviewed.'])
  expect((await exported(scratchFolder(), { ...patella, side: 'right' }, 'nrrd', { facts })).warnings.join()).toContain(
    'Check the side',
  )
  await expect(exported(scratchFolder(), patella, 'stl')).rejects.toThrow('must state its side')
})

test('markup, formulas, slashes and line breaks in a name stay text', async () => {
  const folder = scratchFolder()
  const name = '=1+1 <script>x</script> ../../up\nsizes: 1 1 1'
  const facts = { dicom: { ...headersFor(SMALL_GRID), patientName: '<img src=x>' } }
  const report = textOf(await exported(folder, ball(name), 'report', { facts, options: { identity: true } }))
  expect(report).not.toMatch(/<script|<img src=x/)
  expect(report).toContain('&lt;script&gt;')
  expect(report).toContain('not a certified medical device')
  expect(parse((await exported(folder, ball(name), 'csv')).bytes, { bom: true, columns: true })[0].name).toBe(
    `'${name}`,
  )
  expect((await exported(folder, ball(name), 'stl')).path).toBe(
    join(folder, 'stl', '1-1-1-script-x-script-up-sizes-1-1-1.stl'),
  )
  expect(textOf(await exported(folder, ball(name), 'nrrd')).match(/^sizes:/gm)).toHaveLength(1)
})

test('nothing is overwritten without consent, and an input never', async () => {
  const folder = scratchFolder()
  for (const format of ['nifti', 'stl']) {
    const { path, bytes } = await exported(folder, ball(), format)
    await expect(exported(folder, ball('Other'), format, { overwrite: false })).rejects.toThrow('--force')
    expect(readFileSync(path).equals(bytes)).toBe(true)
  }
  await expect(exported(folder, ball(), 'nifti', { out: join(folder, 'image.nii') })).rejects.toThrow(
    'an input of this export',
  )
})

test("overwriting surfaces removes our earlier ones, and keeps the user's", async () => {
  const folder = scratchFolder()
  await exported(folder, ball('Old', 2), 'stl')
  writeFileSync(join(folder, 'stl', '3-implant.stl'), 'solid implant')
  const { files, notes } = await exported(folder, ball('New'), 'stl', { options: { marginMm: 2, decimate: 80 } })
  expect(readdirSync(join(folder, 'stl'))).toEqual(['1-new.stl', '3-implant.stl', 'surfaces.csv'])
  expect(files.map((file) => basename(file))).toEqual(['1-new.stl', 'surfaces.csv'])
  expect(notes[1]).toMatch(/^New: the surface holds [\d.]+ ml, \+\d+\.\d% against its voxels/)
})

test('a decimated surface still keeps its margin', async () => {
  const { positions, triangles } = parseStl(
    (await exported(scratchFolder(), ball(), 'stl', { options: { marginMm: 3, decimate: 99 } })).bytes,
  )
  const map = ball()
  const centres = [...map.voxels.keys()]
    .filter((at) => map.voxels[at])
    .map((at) => transformPoint(map.voxelToLps, indexOfOffset(map, at)))
  const gapsMm = Array.from({ length: triangles.length / 3 }, (_, triangle) => {
    const middle = [0, 1, 2].map((axis) =>
      [0, 3, 6].reduce((sum, corner) => sum + positions[9 * triangle + corner + axis] / 3, 0),
    )
    return Math.min(
      ...centres.map((centre) =>
        Math.hypot(...[0.5, 0.6, 1.25].map((half, axis) => Math.max(0, Math.abs(middle[axis] - centre[axis]) - half))),
      ),
    )
  })
  expect(gapsMm.length).toBeLessThan(1000)
  expect(Math.min(...gapsMm)).toBeGreaterThan(3)
})

test('labels that reach past the scan are warned of, and those of another scan leave no file', async () => {
  const folder = scratchFolder()
  const grid = crop(ball(), { start: [0, 0, 0], end: [40, 36, 11] })
  expect((await exported(folder, ball(), 'nifti', { grid })).warnings.join()).toMatch(/volume of Ball changes by -\d/)
  const elsewhere = { ...SMALL_GRID, voxelToLps: scaling([1, 1.2, 2.5], [100, 0, 0]) }
  await expect(exported(folder, ball(), 'stl', { grid: elsewhere })).rejects.toThrow('misses the voxels')
  expect(readdirSync(folder)).toEqual(['image.nii', 'labels.nii', 'nifti.nii.gz'])
})

test('a report holds its pictures, the comparison, the method and the warnings', async () => {
  const folder = scratchFolder()
  const reference = { path: await saved(join(folder, 'reference.nii'), ballMask(8)) }
  const run = {
    workflow: 'lesion',
    method: 'forest',
    laminaVersion: '0.1.0',
    parameters: { threshold: 0.4 },
    inputs: [],
    warnings: ['Low contrast.'],
  }
  const report = textOf(await exported(folder, ball(), 'report', { reference, run }))
  for (const part of ['Hausdorff', 'Lesion F1', 'Separate lesions: 1', 'forest', 'Threshold', 'Low contrast.'])
    expect(report).toContain(part)
  expect(new Set(report.match(/(?:src|href)="\w+/g))).toEqual(new Set(['src="data']))
})

test("a side that contradicts the label file's is pointed out", async () => {
  const { warnings } = await exported(scratchFolder(), { ...patella, side: 'right' }, 'nifti', {
    info: { side: 'left' },
  })
  expect(warnings).toEqual([expect.stringMatching(/says right, but the export says left/)])
})
