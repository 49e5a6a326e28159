// What a second thread gains in each solver: the steps that run.json times, without reading and writing.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { BRAIN_METHODS } from '../../src/core/brain/methods/list.ts'
import { sum } from '../../src/core/numbers.ts'
import type { RunRecord } from '../../src/native-worker/segmentation/result.ts'
import { brainWeb, read } from '../brain.ts'
import { fastestOf, realData, saved, scratchFolder, timeLamina, type Measurement, type Row } from '../measure.ts'
import { TENFOLD, tenfoldImage, tenfoldLabels } from '../sizes.ts'

function solver(args: string[], threads: number): Measurement {
  const { stdout } = timeLamina('segment', ...args, '--threads', threads, '--json', '--out', scratchFolder())
  const { read: _read, ...steps } = (JSON.parse(stdout) as RunRecord).timingsMs
  return { seconds: sum(Object.values(steps)) / 1000 }
}

function row(task: string, input: string, runs: number, measure: (threads: number) => Measurement): Row {
  const [one, two] = [1, 2].map((threads) => fastestOf(runs, () => measure(threads)))
  return { task, input, ours: two, peer: { name: 'one thread', ...one } }
}

const solving = (task: string, input: string, runs: number, ...args: string[]): Row =>
  row(task, input, runs, (threads) => solver(args, threads))

export default async function* (): AsyncIterable<Row> {
  const usual = ['t1_n3_rf20', 'mask'].map(brainWeb)
  const large = [await saved(tenfoldImage(await read(usual[0]))), await saved(tenfoldLabels(await read(usual[1])))]
  for (const [input, [image, mask], runs] of [
    ['BrainWeb, 1 mm', usual, 4],
    [TENFOLD, large, 2],
  ] as const) {
    for (const method of BRAIN_METHODS)
      yield solving(method, input, runs, 'brain', image, '--mask', mask, '--method', method)
    yield solving('em-mf, no mask', input, runs, 'brain', image)
  }

  yield solving('Knee', 'DESS, 512 x 512 x 80', 3, 'knee', realData('knee/dicom/pykneer_dess_echo1'))

  const set = realData('lesion/ms_ljubljana')
  const cases = readdirSync(set).map((name) => join(set, name))
  const model = join(scratchFolder(), 'lesion.model')
  yield row('Train lesions, the whole command', `${cases.length} MS cases`, 3, (threads) =>
    timeLamina('train', 'lesion', ...cases, '--channels', 'flair,t1', '--threads', threads, '--out', model, '--force'),
  )
  const [flair, t1, mask] = ['flair', 't1', 'mask'].map((name) => join(cases[0], `${name}.nii.gz`))
  yield solving('Find lesions', 'one of them', 3, 'lesion', flair, '--channel', t1, '--mask', mask, '--model', model)
}
