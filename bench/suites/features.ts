// Every feature for heads, through the command line and the app, on a synthetic head of three sizes.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { syntheticHead } from '../../src/core/brain/demo/scan.ts'
import { BRAIN_METHODS } from '../../src/core/brain/methods/list.ts'
import { EXPORT_FORMATS } from '../../src/core/export-options.ts'
import type { Volume } from '../../src/core/volume/volume.ts'
import { writeNifti } from '../../src/formats/nifti/write.ts'
import { bothWays, type BothWays } from '../both-ways.ts'
import { inEachFormat } from '../each-format.ts'
import { scratchFolder, type Row } from '../measure.ts'
import { sliceOf, TENFOLD, tenfoldImage, tenfoldLabels } from '../sizes.ts'

interface Head {
  t1: Volume<Int16Array>
  flair: Volume<Int16Array>
  lesions: Volume<Uint8Array>
}

const BATCH_SUBJECTS = 2
/** It passes through lesions. */
const SLICE = 115

/** No mask is given, so that each method's time includes finding the brain. */
async function* brainJobs({ api, row }: BothWays, { t1 }: Head): AsyncIterable<Row> {
  const files = await inEachFormat(t1)
  let seriesId = ''
  for (const [format, path] of Object.entries(files)) {
    yield row(`import ${format}`, ['convert', path, '--out', scratchFolder()], async () => {
      ;[seriesId] = (await api.run('imports', { paths: [path] })).seriesIds
    })
  }
  const [paths, ids]: string[][] = [[], []]
  const maps = ['probabilities', 'bias']
  for (const method of BRAIN_METHODS) {
    const out = scratchFolder()
    paths.push(join(out, 'labels.nii.gz'))
    const command = ['segment', 'brain', files.DICOM, '--method', method, '--save', maps.join(), '--out', out]
    yield row(`segment brain, ${method}`, command, async () => {
      const [{ id }] = await api.run('brain/segment', { seriesId, runs: [{ method }], maps })
      ids.push(id)
    })
  }
  yield row('compare', ['compare', paths[0], paths[1]], () =>
    api.post('comparisons/figures', { reference: ids[0], test: ids[1], lesions: false }),
  )
  for (const [format, { extension }] of Object.entries(EXPORT_FORMATS)) {
    const out = join(scratchFolder(), `mask${extension}`)
    yield row(`export ${format}`, ['export', paths[0], '--source', files.DICOM, '--format', format, '--out', out], () =>
      api.run('exports', { segmentationId: ids[0], format, folder: scratchFolder(), name: 'mask' }),
    )
  }
}

async function* lesionJobs({ api, row }: BothWays, { flair, lesions }: Head): AsyncIterable<Row> {
  const [folder, model] = [scratchFolder(), join(scratchFolder(), 'lesion.model')]
  const image = join(folder, 'flair.nii.gz')
  await Promise.all([writeNifti(image, flair), writeNifti(join(folder, 'labels.nii.gz'), lesions)])
  const { seriesIds, segmentations } = await api.run('imports', { paths: [folder] })
  const channels = [{ seriesId: seriesIds[0], name: 'flair' }]
  let modelId = ''
  yield row('train lesion, 1 case', ['train', 'lesion', folder, '--out', model], async () => {
    const cases = [{ channels, labelsId: segmentations[0].id }]
    ;({ modelId } = await api.run('lesion/train', { name: 'Lesions', cases, parameters: {} }))
  })
  const command = ['segment', 'lesion', image, '--model', model, '--save', 'probabilities', '--out', scratchFolder()]
  yield row('segment lesion', command, () => api.run('lesion/segment', { channels, modelId, parameters: {} }))
}

async function* batchJob({ api, row }: BothWays, { t1 }: Head): AsyncIterable<Row> {
  const input = scratchFolder()
  for (let subject = 1; subject <= BATCH_SUBJECTS; subject++) {
    mkdirSync(join(input, `subject-${subject}`))
    await writeNifti(join(input, `subject-${subject}`, 't1.nii.gz'), t1)
  }
  yield row(`batch brain, ${BATCH_SUBJECTS} subjects`, ['batch', 'brain', input, '--out', scratchFolder()], () =>
    api.run('batches', { workflow: 'brain', input, out: scratchFolder(), parameters: {} }),
  )
}

async function* jobsOn(input: string, head: Head): AsyncIterable<Row> {
  for (const jobs of [brainJobs, lesionJobs, batchJob]) yield* bothWays(input, (ways) => jobs(ways, head))
}

export default async function* (): AsyncIterable<Row> {
  const { images, lesions } = syntheticHead([1, 1, 1], ['t1', 'flair'])
  const { t1, flair } = images
  yield* jobsOn('one slice', { t1: sliceOf(t1, SLICE), flair: sliceOf(flair, SLICE), lesions: sliceOf(lesions, SLICE) })
  yield* jobsOn('1 mm head', { t1, flair, lesions })
  yield* jobsOn(TENFOLD, { t1: tenfoldImage(t1), flair: tenfoldImage(flair), lesions: tenfoldLabels(lesions) })
}
