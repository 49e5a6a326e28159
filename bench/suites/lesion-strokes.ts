import { globSync } from 'node:fs'
import { Compute } from '../../src/core/compute/compute.ts'
import { diceOf } from '../../src/core/lesion/cross-validate.ts'
import { STROKE_LABELS } from '../../src/core/lesion/parameters.ts'
import { predictFromStrokes, prepareForStrokes } from '../../src/core/lesion/strokes.ts'
import { maskAbove } from '../../src/core/volume/labels.ts'
import { findCase, readCase } from '../../src/native-worker/training/cases.ts'
import { realData, type Row } from '../measure.ts'
import { nextStrokes } from '../simulated-strokes.ts'

const ROUNDS = 4
const SETS = [
  { input: 'glioma', pattern: 'glioma_brats/*', channels: ['flair', 't1'], modality: 'MR' },
  { input: 'multiple sclerosis', pattern: 'ms_*/*', channels: ['flair', 't1'], modality: 'MR' },
  { input: 'sarcoma', pattern: 'ct_sarcoma/*', channels: ['ct'], modality: 'CT' },
  { input: 'breast ultrasound', pattern: 'us_busbra/*', channels: ['image'], modality: 'US' },
]

/** The Dice after each pair of simulated strokes, with no mask. */
async function paint(compute: Compute, folder: string, names: string[], modality: string): Promise<number[]> {
  const { channels, labels } = await readCase(await findCase(folder, names))
  const scan = prepareForStrokes(
    compute,
    { channels: channels.map(({ volume }) => volume) },
    names.map(() => modality),
  )
  const strokes = { ...labels, voxels: new Uint8Array(labels.voxels.length), labels: STROKE_LABELS }
  let found: Uint8Array | undefined
  return Array.from({ length: ROUNDS }, () => {
    for (const [offset, length, label] of nextStrokes(compute, labels, found))
      strokes.voxels.fill(label, offset, offset + length)
    const { probabilities, threshold } = predictFromStrokes(compute, scan, strokes)!
    found = maskAbove(probabilities[0], threshold).voxels
    return diceOf(found, labels.voxels)
  })
}

export default async function* lesionStrokes(): AsyncIterable<Row> {
  const compute = new Compute()
  for (const { input, pattern, channels, modality } of SETS) {
    const folders = globSync(`${realData('lesion')}/${pattern}`)
    const means = new Float64Array(ROUNDS)
    for (const folder of folders) {
      for (const [round, dice] of (await paint(compute, folder, channels, modality)).entries())
        means[round] += dice / folders.length
    }
    const note = `mean Dice after each pair: ${Array.from(means, (mean) => mean.toFixed(2)).join(', ')}`
    yield { task: 'Simulated strokes', input: `${input}, ${folders.length} cases`, note }
  }
}
