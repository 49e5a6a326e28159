// Files that scanners and other tools wrote, against what independent readers found in them.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { invert, transformPoint } from '../../../src/core/volume/affine.ts'
import { channelsOf } from '../../../src/core/volume/colour.ts'
import { resampleNearest } from '../../../src/core/volume/resample.ts'
import { cornersLps, spacingMm } from '../../../src/core/volume/volume.ts'
import { readHeaders } from '../../../src/formats/dicom/headers.ts'
import { parseDicomFile } from '../../../src/formats/dicom/parse.ts'
import { diskFile } from '../../../src/formats/input/file.ts'
import { bestReferenced } from '../../../src/formats/dicom/references.ts'
import { findScans } from '../../../src/formats/find.ts'
import { readScan } from '../../../src/formats/read.ts'
import { sharedData } from '../../support/files.ts'
import { expectNear, fingerprint, loadAll } from '../../support/reading.ts'
import { SHARED_DATA } from '../../support/shared-data.ts'

const ROOT = join(SHARED_DATA, 'formats')
const CASES = existsSync(ROOT) ? readdirSync(ROOT).filter((name) => existsSync(join(ROOT, name, 'expected.json'))) : []

/** Our words for each `message_should_name`. */
const MESSAGES = {
  analyze: [/Analyze files do not record left and right reliably/],
  ct_gantry_tilt: [/gantry tilt of 18\.5 degrees/],
  ct_tilt_and_uneven_spacing: [/gantry tilt of 18\.5 degrees/, /uneven slice spacing \(1\.08, 4 and 7 mm\)/],
  ct_uneven_spacing: [/A slice is missing.*10 mm gap where the other steps are 5 mm/],
  monochrome1: [],
  mr_localizer_mixed_orientation: [/differ in orientation.*do not form one volume/],
  mr_missing_slice: [/A slice is missing after slice 4.*6 mm gap where the other steps are 3 mm/],
  mr_siemens_multiecho: [/echo time 5\.19 ms/, /echo time 7\.65 ms/],
  not_an_image: [/holds no images/, /RT Plan/, /Structured Report/],
  rtstruct_ct_phantom: [/Label 4: 1 of its 3 contours lies outside/, /frame of reference differs/],
  seg_highdicom: [/202\.5 mm gap where the other steps are 1\.25 mm/],
  ts_mr_multiframe: [/no position or orientation/],
}

const lps = ([x, y, z]) => [-x, -y, z]

function expectVolume(scans, expected) {
  const [share, mm] = expected.lossy ? [1e-4, 0.05] : [1e-5, 0.05]
  if (expected.slice_origins_ras_mm || expected.steps_along_normal_mm) return expectResampled(scans[0], expected)
  const distance = ({ sum }) => Math.abs(sum - expected.sum)
  const [{ volume, ...scan }] = scans.toSorted((a, b) => distance(a.figures) - distance(b.figures))
  expect(distance(scan.figures)).toBeLessThanOrEqual(share * Math.abs(expected.sum))
  expect(volume.dimensions).toEqual(expected.dimensions)
  if (!expected.lossy)
    expectNear([scan.figures.min, scan.figures.max], [expected.min, expected.max], 0.001 + share * expected.max)
  if (expected.photometric) expect(scan.invertedDisplay).toBe(expected.photometric === 'MONOCHROME1')
  if (expected.time_point !== undefined) expect(scans[expected.time_point].volume).toBe(volume)
  if (expected.centroid_voxel) expectNear(scan.figures.centroidVoxel, expected.centroid_voxel, mm)
  if (!expected.affine_ras) return expect(scan.orientationUnknown).toBe(true)
  expectNear(scan.figures.centroidRas, expected.centroid_ras_mm, mm)
  expectNear(spacingMm(volume), expected.spacing_mm, 0.001)
  const [a, b, c, origin] = [0, 1, 2, 3].map((column) => lps(expected.affine_ras.map((row) => row[column])))
  for (const corner of cornersLps({ dimensions: expected.dimensions, voxelToLps: { axes: [a, b, c], origin } })) {
    const misses = cornersLps(volume).map((own) => Math.hypot(...own.map((value, axis) => value - corner[axis])))
    expect(Math.min(...misses)).toBeLessThan(0.05)
  }
}

/** The stored slices that lie in slices of the result have to be there unchanged, each in its own place. */
function expectResampled({ volume, dicom }, expected) {
  const { axes } = volume.voxelToLps
  expectNear(
    [0, 1].map((axis) => axes[axis].reduce((sum, value, at) => sum + value * axes[2][at], 0)),
    [0, 0],
    1e-4,
  )
  for (const [index, origin] of (expected.slice_origins_ras_mm ?? []).entries()) {
    expectNear(dicom.images[index].positionLps, lps(origin), 0.01)
  }
  const toIndex = invert(volume.voxelToLps)
  const slices = dicom.images.map(({ positionLps }) => transformPoint(toIndex, positionLps)[2])
  expectNear([slices[0], slices.at(-1)], [0, volume.dimensions[2] - 1], 0.5)
  if (slices.some((k) => Math.abs(k - Math.round(k)) > 0.02)) return
  const area = volume.dimensions[0] * volume.dimensions[1]
  const above = volume.voxels.reduce((sum, value) => sum + value - expected.min, 0)
  expect(above / (expected.sum - expected.min * expected.dimensions.reduce((a, b) => a * b))).toBeCloseTo(1, 2)
  expect(
    slices.every((k) =>
      volume.voxels.subarray(Math.round(k) * area, Math.round(k + 1) * area).some((value) => value > expected.min),
    ),
  ).toBe(true)
  expectNear(fingerprint(volume).centroidRas, expected.centroid_ras_mm, 0.1)
}

function expectSegment(layers, name, expected, share = 0) {
  const layer = layers.find(({ labelInfo }) => labelInfo.labels.some((label) => label.name === name))
  const label = layer.labelInfo.labels.find((label) => label.name === name)
  const { weights, centroidRas } = fingerprint(layer.volume, (value) => value === label.value)
  const voxels = expected.voxels_at_least_half ?? expected.voxels
  expect(Math.abs(weights - voxels), `${name}: ${weights} voxels against ${voxels}`).toBeLessThanOrEqual(share * voxels)
  expectNear(centroidRas, expected.centroid_ras_mm, share || expected.voxels_at_least_half ? 0.1 : 0.005)
  if (!share) expect(label.value).toBe(expected.number ?? expected.label_value)
  if (expected.color)
    expectNear(
      channelsOf(label.colour),
      expected.color.map((value) => 255 * value),
      0.6,
    )
}

const withFigures = (scans) => scans.map((scan) => ({ ...scan, figures: fingerprint(scan.volume) }))

test('the scanner files are at hand', (context) => {
  sharedData(context, 'formats')
  expect(CASES.length).toBeGreaterThanOrEqual(48)
})

test.for(CASES)('%s', async (name) => {
  const at = (path) => join(ROOT, name, path)
  const expected = JSON.parse(readFileSync(at('expected.json'), 'utf8'))
  const said = []
  const load = async (path, onto?) => {
    const scans = await loadAll(at(path), onto)
    said.push(...scans.flatMap((scan) => [...scan.warnings, scan.description]))
    return scans
  }

  let images = []
  for (const [path, volumes] of Map.groupBy(expected.volumes ?? [], ({ file }) => file ?? expected.input)) {
    images = withFigures(await load(path))
    expect(images).toHaveLength(volumes.length)
    for (const volume of volumes) expectVolume(images, volume)
  }
  if (expected.volumes?.length === 0) await findScans(at(expected.input)).catch((error) => said.push(error.message))

  for (const { file, patient_name, sum } of expected.files?.filter((file) => file.patient_name) ?? []) {
    expect(readHeaders((await parseDicomFile(diskFile(at(file)))).attributes).patientName).toBe(patient_name)
    if (sum) expect(fingerprint((await load(file))[0].volume).sum).toBe(sum)
  }

  for (const { file, segments, layers: count, rois } of [
    ...(expected.segmentations ?? []),
    ...(expected.structure_sets ?? []),
  ]) {
    const layers = await load(file, images[0].volume)
    if (count) expect(layers).toHaveLength(count)
    else said.push(...bestReferenced(layers[0].refersTo, images).warnings)
    const onImage = layers.map((layer) => ({ ...layer, volume: resampleNearest(layer.volume, images[0].volume) }))
    for (const segment of segments ?? [])
      for (const read of [layers, onImage]) expectSegment(read, segment.name ?? segment.label, segment)
    for (const roi of rois ?? []) expectSegment(layers, roi.name, roi, 0.01)
  }

  for (const { file, labels, ...whole } of expected.reference_masks ?? []) {
    const { volume } = await readScan({ path: at(file) })
    for (const { value, voxels, centroid_ras_mm } of labels ?? [whole]) {
      const { weights, centroidRas } = fingerprint(volume, (own) => (value ? own === value : own > 0))
      expect(weights).toBe(voxels)
      expectNear(centroidRas, centroid_ras_mm, 0.005)
    }
  }

  if (expected.series) {
    const scans = withFigures(await load(`${expected.input}/DICOMDIR`))
    const count = (key) => new Set(scans.map(({ dicom }) => dicom[key])).size
    const images = scans.flatMap(({ dicom }) => dicom.images).length
    expect({ patients: count('patientId'), studies: count('studyUid'), series: count('seriesUid'), images }).toEqual(
      expected.counts,
    )
    for (const series of expected.series) {
      const own = scans.filter(({ dicom }) => dicom.seriesUid === series.series_uid)
      expect([own[0].dicom.patientName, own[0].modality]).toEqual([series.patient, series.modality])
      for (const volume of series.volumes ?? []) expectVolume(own, volume)
      if (series.note) expect(own.map(({ purpose }) => purpose)).toEqual(series.files.map(() => 'localiser'))
    }
  }

  expect(name in MESSAGES).toBe('message_should_name' in expected)
  for (const message of MESSAGES[name] ?? []) expect(said.join('\n')).toMatch(message)
})

test('ultrasound is measured by its regions, unless they do not fit the picture', async (context) => {
  const read = (name) => readScan({ path: sharedData(context, `formats/ultrasound/files/${name}`) })
  expectNear(spacingMm((await read('OBXXXX1A_rle.dcm')).volume), [0.26229, 0.26229], 1e-5)
  expect((await read('examples_ybr_color.dcm')).warnings.join()).toMatch(/no pixel size/)
})

test.for(['008', '025'])("contours %s fill exactly the publisher's voxels", async (subject, context) => {
  const folder = sharedData(context, `formats/rtstruct_mr_sts${subject}`)
  const reference = (await readScan({ path: join(folder, 'reference/MR_T1_mask.nii.gz') })).volume
  const { volume } = await readScan({ path: join(folder, 'rtstruct') }, { volume: reference })
  expect(volume.voxels.filter((value, at) => value > 0 !== reference.voxels[at] > 0)).toHaveLength(0)
})

test('the variables of a MATLAB 7.3 file are its volumes', async (context) => {
  for (const name of ['assignmentSegmentBrain.mat', 'assignmentSegmentBrainGmmEmMrf.mat']) {
    const path = sharedData(context, `brain/cs736/${name}`)
    await expect(readScan({ path })).rejects.toThrow(/FILE#NAME: imageData, imageMask/)
    const image = await readScan({ path: `${path}#imageData` })
    const mask = await readScan({ path: `${path}#imageMask` }, image)
    expect([image.volume.dimensions, image.orientationUnknown]).toEqual([[256, 256, 1], true])
    expect(mask.volume.voxelToLps).toEqual(image.volume.voxelToLps)
    expect(fingerprint(mask.volume).sum).toBe(21282)
  }
})
