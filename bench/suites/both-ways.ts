// The same jobs through the app's service and the command line, on a synthetic head of three sizes.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { startServe, type Api } from '../../scripts/served.ts'
import { syntheticHead } from '../../src/core/brain/demo/scan.ts'
import { BRAIN_METHODS } from '../../src/core/brain/methods/list.ts'
import { EXPORT_FORMATS } from '../../src/core/export-options.ts'
import { crop } from '../../src/core/volume/box.ts'
import { regrid, resampleLinear } from '../../src/core/volume/resample.ts'
import { spacingMm, withVoxels, type Volume } from '../../src/core/volume/volume.ts'
import { writeNifti } from '../../src/formats/nifti/write.ts'
import { imagesOf, writeImages } from '../../test/support/dicom.ts'
import { realData, scratchFolder, timeLamina, timeStep, type Measurement, type Row } from '../measure.ts'

async function row(task: string, input: string, command: Measurement, inApp: () => Promise<unknown>): Promise<Row> {
  // The command blocked this process, which has yet to notice that its idle connection was closed.
  await delay(50)
  return { task, input, ours: command, note: `in the app ${(await timeStep(inApp)).seconds.toFixed(2)} s` }
}

/** The volume in each format. They differ in one voxel, or the library would skip all but the first as duplicates. */
async function inEachFormat(volume: Volume<Int16Array>): Promise<Record<string, string>> {
  const folder = scratchFolder()
  const { dimensions, voxels, voxelToLps } = volume
  const withHeader = (name: string, lines: string[]): string => {
    voxels[0]++
    writeFileSync(
      join(folder, name),
      Buffer.concat([Buffer.from(lines.join('\n') + '\n'), new Uint8Array(voxels.buffer)]),
    )
    return join(folder, name)
  }
  await writeNifti(join(folder, 'head.nii.gz'), volume)
  const directions = voxelToLps.axes.map((axis) => `(${axis})`).join(' ')
  return {
    NIfTI: join(folder, 'head.nii.gz'),
    NRRD: withHeader('head.nrrd', [
      'NRRD0004',
      'type: short',
      'dimension: 3',
      `sizes: ${dimensions.join(' ')}`,
      'space: left-posterior-superior',
      `space directions: ${directions}`,
      `space origin: (${voxelToLps.origin})`,
      'endian: little',
      'encoding: raw',
      '',
    ]),
    MetaImage: withHeader('head.mha', [
      'ObjectType = Image',
      'NDims = 3',
      `DimSize = ${dimensions.join(' ')}`,
      `ElementSpacing = ${spacingMm(volume).join(' ')}`,
      'ElementType = MET_SHORT',
      'ElementDataFile = LOCAL',
    ]),
    DICOM: writeImages(join(folder, 'dicom'), imagesOf(volume)),
  }
}

async function* jobsOn(
  api: Api,
  input: string,
  volume: Volume<Int16Array>,
  methods: readonly string[],
): AsyncIterable<Row> {
  const files = await inEachFormat(volume)
  let seriesId = ''
  for (const [format, path] of Object.entries(files)) {
    const command = timeLamina('convert', path, '--out', scratchFolder())
    yield row(
      `import ${format}`,
      input,
      command,
      async () => ([seriesId] = (await api.run('imports', { paths: [path] })).seriesIds),
    )
  }
  const [paths, ids]: string[][] = [[], []]
  for (const method of methods) {
    const out = scratchFolder()
    paths.push(join(out, 'labels.nii.gz'))
    yield row(
      `segment brain, ${method}`,
      input,
      timeLamina('segment', 'brain', files.DICOM, '--method', method, '--out', out),
      async () => {
        const [{ id }] = await api.run('brain/segment', {
          seriesId,
          runs: [{ method }],
          maps: ['probabilities', 'bias'],
        })
        ids.push(id)
      },
    )
  }
  yield row('compare', input, timeLamina('compare', paths[0], paths[1]), () =>
    api.post('comparisons/figures', { reference: ids[0], test: ids[1], lesions: false }),
  )
  for (const [format, { extension }] of Object.entries(EXPORT_FORMATS)) {
    const command = timeLamina(
      'export',
      paths[0],
      '--source',
      files.DICOM,
      '--format',
      format,
      '--out',
      join(scratchFolder(), `mask${extension}`),
    )
    yield row(`export ${format}`, input, command, () =>
      api.run('exports', { segmentationId: ids[0], format, folder: scratchFolder(), name: 'mask' }),
    )
  }
}

export default async function* (): AsyncIterable<Row> {
  const head = syntheticHead([1, 1, 1], ['t1']).images.t1
  const fine = regrid(head, [0.464, 0.464, 0.464])
  const twoMethods = ['em-mf', 'fcm']
  const served = await startServe(join(scratchFolder(), 'library'))
  try {
    const { api } = served
    yield* jobsOn(
      api,
      'one slice',
      crop(head, { start: [0, 0, 115], end: [head.dimensions[0], head.dimensions[1], 116] }),
      twoMethods,
    )
    yield* jobsOn(api, '1 mm head', head, BRAIN_METHODS)
    yield* jobsOn(
      api,
      'ten times the voxels',
      withVoxels(fine, new Int16Array(resampleLinear(head, fine).voxels)),
      twoMethods,
    )
    const knee = realData('knee/dicom/pykneer_dess_echo1')
    const [seriesId] = (await api.run('imports', { paths: [knee] })).seriesIds
    const command = timeLamina('segment', 'knee', knee, '--out', scratchFolder())
    yield row('segment knee', 'DESS, 512 x 512 x 80', command, () =>
      api.run('knee/segment', { seriesId, parameters: {} }),
    )
  } finally {
    await served.stop()
  }
}
