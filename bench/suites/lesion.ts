import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { startServe } from '../../scripts/served.ts'
import { syntheticHead } from '../../src/core/brain/demo/scan.ts'
import { Compute } from '../../src/core/compute/compute.ts'
import { diceOf } from '../../src/core/lesion/cross-validate.ts'
import { STROKE_LABELS } from '../../src/core/lesion/parameters.ts'
import { writeNifti } from '../../src/formats/nifti/write.ts'
import { readLabelMap } from '../../src/formats/read.ts'
import { realData, scratchFolder, timeLamina, timePython, timeStep, type Row } from '../measure.ts'
import { nextStrokes } from '../simulated-strokes.ts'

const STROKE_ROUNDS = 4

const casesOf = (set: string): string[] =>
  readdirSync(realData(`lesion/${set}`)).map((name) => realData(`lesion/${set}/${name}`))
const train = (cases: string[], model: string) =>
  timeLamina('train', 'lesion', ...cases, '--channels', 'flair,t1', '--out', model)

async function trainAndApply([unseen, ...training]: string[]): Promise<Row> {
  const [model, out] = [join(scratchFolder(), 'lesion.model'), scratchFolder()]
  const [flair, t1, mask] = ['flair', 't1', 'mask'].map((name) => join(unseen, `${name}.nii.gz`))
  const steps = [
    train(training, model),
    timeLamina('segment', 'lesion', flair, '--channel', t1, '--mask', mask, '--model', model, '--out', out),
  ]
  const [found, truth] = await Promise.all(
    [out, unseen].map((folder) => readLabelMap({ path: join(folder, 'labels.nii.gz') })),
  )
  const peer = timePython('lesion_forest.py', unseen, ...training)
  return {
    task: 'Train and apply',
    input: `${training.length} + 1 gliomas, 2 channels, 1 mm`,
    ours: { seconds: steps[0].seconds + steps[1].seconds, peakMb: Math.max(...steps.map(({ peakMb }) => peakMb!)) },
    peer: peer && { ...peer, name: 'scikit-learn' },
    note: `Dice ${diceOf(found.map.voxels, truth.map.voxels).toFixed(2)}${peer ? `, peer ${Number(peer.stdout).toFixed(2)}` : ''}`,
  }
}

/** From the saving of a stroke to the page having every voxel's probability, so that any slice can be shown. */
async function* strokes(): AsyncIterable<Row> {
  const { images, lesions } = syntheticHead([1, 1, 1], ['flair'])
  const path = join(scratchFolder(), 'flair.nii')
  await writeNifti(path, images.flair)
  const input = `whole head, ${lesions.dimensions.join(' x ')}, 1 mm`
  const served = await startServe(join(scratchFolder(), 'library'))
  try {
    const { api } = served
    const [seriesId] = (await api.run('imports', { paths: [path] })).seriesIds
    const { id: strokesId } = await api.post('segmentations', { seriesId, name: 'Strokes', labels: STROKE_LABELS })
    const request = { channels: [{ seriesId }], strokesId }
    yield {
      task: 'Prepare for strokes, once',
      input,
      ours: await timeStep(() => api.send('POST', 'lesion/prepare', request)),
    }
    const compute = new Compute()
    let [slowest, found]: [number, Uint8Array?] = [0]
    for (let round = 0; round < STROKE_ROUNDS; round++) {
      const runs = Uint32Array.from(nextStrokes(compute, lesions, found).flat())
      const { seconds } = await timeStep(async () => {
        await api.post(`segmentations/${strokesId}/edits`, runs)
        found = await (await api.send('POST', 'lesion/preview', request)).bytes()
      })
      found = found!.map((byte) => byte >> 7)
      slowest = Math.max(slowest, seconds)
    }
    const note = `slowest of ${STROKE_ROUNDS}; Dice ${diceOf(found!, lesions.voxels).toFixed(2)}`
    yield { task: 'Update every slice after a stroke', input, ours: { seconds: slowest }, note }
  } finally {
    await served.stop()
  }
}

export default async function* lesion(): AsyncIterable<Row> {
  yield* strokes()
  const gliomas = casesOf('glioma_brats')
  const brains = [...gliomas, ...casesOf('ms_ljubljana'), ...casesOf('ms_mslesseg')]
  const forty = Array.from({ length: 40 }, (_, index) => brains[index % brains.length])
  const ours = train(forty, join(scratchFolder(), 'lesion.model'))
  yield { task: 'Train', input: `40 cases (${brains.length} distinct), 2 channels, 1 mm`, ours }
  yield await trainAndApply(gliomas)
}
