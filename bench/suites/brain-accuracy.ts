import { mkdirSync, readdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { diceOf } from '../../src/core/lesion/cross-validate.ts'
import { mean } from '../../src/core/numbers.ts'
import { quantile } from '../../src/core/volume/statistics.ts'
import { withVoxels, type Volume } from '../../src/core/volume/volume.ts'
import { agreement, brainWeb, read, segmentBrain } from '../brain.ts'
import { realData, scratchFolder, timeLamina, type Row } from '../measure.ts'

interface Subject {
  image: string
  folder: string
  /** One that did not learn from this subject. */
  model?: string
}

const file = (folder: string, name: string): string => join(folder, `${name}.nii.gz`)
const subjectsIn = (set: string): string[] => readdirSync(realData(set)).map((name) => realData(`${set}/${name}`))

function train(folders: string[]): string {
  const model = join(scratchFolder(), 'brain.model')
  timeLamina('train', 'brain', ...folders, '--channels', 't1', '--out', model)
  return model
}

/** IBSR calls sulcal CSF grey matter, so the grey that is nearer to CSF in intensity is left out. */
function withoutDarkGrey(truth: Volume, image: Volume): Volume {
  const median = (label: number): number =>
    quantile(new Float32Array(image.voxels).filter((_, at) => truth.voxels[at] === label).sort(), 0.5)
  const threshold = (median(1) + median(2)) / 2
  return withVoxels(
    truth,
    Uint8Array.from(truth.voxels, (label, at) => (label === 2 && image.voxels[at] < threshold ? 0 : label)),
  )
}

async function score(
  input: string,
  subjects: Subject[],
  task: string,
  options: (subject: Subject) => string[],
): Promise<Row> {
  const labels = input === 'IBSR' ? [2, 3] : [1, 2, 3]
  const dices: number[][] = []
  for (const subject of subjects) {
    const { image, folder, model } = subject
    const found = await read(segmentBrain(image, ...(model ? ['--model', model] : []), ...options(subject)).labels)
    const labelled = await read(file(folder, 'labels'))
    const truth = input === 'IBSR' ? withoutDarkGrey(labelled, await read(image)) : labelled
    dices.push(labels.map((label) => agreement(found, truth, label).dice))
  }
  const each = labels.map((_, k) => mean(dices.map((row) => row[k])))
  return { task, input, note: `Dice ${each.map((dice) => dice.toFixed(3)).join(' / ')}, mean ${mean(each).toFixed(3)}` }
}

export default async function* (): AsyncIterable<Row> {
  const [utrecht, ibsr] = [subjectsIn('brain/mrbrains13'), subjectsIn('brain/ibsr18')]
  const phantom = join(scratchFolder(), 'brainweb')
  mkdirSync(phantom)
  for (const [name, source] of Object.entries({ t1: 't1_n3_rf20', labels: 'labels', mask: 'mask' }))
    symlinkSync(brainWeb(source), file(phantom, name))
  const withoutPhantom = train(utrecht)
  const sets: Record<string, Subject[]> = {
    'BrainWeb, 3% noise': [{ image: brainWeb('t1_n3_rf20'), folder: phantom, model: withoutPhantom }],
    'BrainWeb, 7% noise': [{ image: brainWeb('t1_n7_rf20_brain'), folder: phantom, model: withoutPhantom }],
    MRBrainS: utrecht.map((folder, n) => ({
      image: file(folder, 't1'),
      folder,
      model: train([phantom, ...utrecht.toSpliced(n, 1)]),
    })),
    IBSR: ibsr.map((folder) => ({ image: file(folder, 't1'), folder })),
  }
  const masked = ({ folder }: Subject): string[] => ['--mask', file(folder, 'mask')]
  for (const [input, subjects] of Object.entries(sets)) {
    yield await score(input, subjects, 'default', masked)
    yield await score(input, subjects, 'no geometric prior', (subject) => [...masked(subject), '--no-geometric-prior'])
  }
  const besides = (name: string) => (subject: Subject) => [...masked(subject), '--channel', file(subject.folder, name)]
  yield await score('MRBrainS', sets.MRBrainS, 'T1 and FLAIR', besides('flair'))
  yield await score('MRBrainS', sets.MRBrainS, 'T1 and T1-IR', besides('t1_ir'))
  // The second subject has so many lesions that its FLAIR alone can be refused.
  yield await score(
    'MRBrainS 1 and 3',
    sets.MRBrainS.toSpliced(1, 1).map((subject) => ({ ...subject, image: file(subject.folder, 'flair') })),
    'FLAIR alone',
    masked,
  )
  for (const name of ['t2', 'pd']) {
    yield await score(
      'BrainWeb, no noise',
      [{ image: brainWeb(`${name}_n0_rf0_brain`), folder: phantom, model: withoutPhantom }],
      `${name.toUpperCase()} alone`,
      masked,
    )
  }
  yield await score('BrainWeb, 3% noise', sets['BrainWeb, 3% noise'], 'whole-head form', () => ['--whole-head'])

  const overlaps: number[] = []
  for (const folder of ibsr) {
    const [found, truth] = await Promise.all([segmentBrain(file(folder, 't1')).mask, file(folder, 'mask')].map(read))
    overlaps.push(diceOf(found.voxels, truth.voxels))
  }
  yield {
    task: 'brain extraction',
    input: 'IBSR',
    note: `Dice ${mean(overlaps).toFixed(3)}, lowest ${Math.min(...overlaps).toFixed(3)}`,
  }
}
