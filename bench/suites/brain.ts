import { join } from 'node:path'
import { BRAIN_METHODS } from '../../src/core/brain/methods/list.ts'
import { brainWeb, meanDice, read, segmentBrain } from '../brain.ts'
import {
  fastestOf,
  findPeer,
  saved,
  scratchFolder,
  timeCommand,
  timeLamina,
  timePython,
  type Measurement,
  type Row,
} from '../measure.ts'
import { sliceOf, TENFOLD, tenfoldImage, tenfoldLabels } from '../sizes.ts'

type Peer = Row['peer'] & { labels: string }

/** ANTs' Atropos and DIPY's HMRF. Neither estimates a bias field, so each comes after N4, whose time it includes. */
function peersOn(image: string, mask: string): { atropos?: Peer; dipy?: Peer } {
  const [n4, atropos] = [findPeer('N4BiasFieldCorrection'), findPeer('Atropos')]
  if (!n4 || !atropos) return {}
  const [flat, byAtropos, byDipy] = ['flat', 'atropos', 'dipy'].map((name) => join(scratchFolder(), `${name}.nii.gz`))
  const within = ['-d', 3, '-x', mask]
  const first = timeCommand(n4, ...within, '-i', image, '-s', 4, '-b', '[200]', '-c', '[50x50x50x50,0]', '-o', flat)
  const afterN4 = (name: string, labels: string, second?: Measurement): Peer | undefined =>
    second && {
      name: `N4 + ${name}`,
      seconds: first.seconds + second.seconds,
      peakMb: Math.max(first.peakMb!, second.peakMb!),
      labels,
    }
  const settings = ['-i', 'KMeans[3]', '-m', '[0.2,1x1x1]', '-c', '[5,0]']
  return {
    atropos: afterN4('Atropos', byAtropos, timeCommand(atropos, ...within, '-a', flat, ...settings, '-o', byAtropos)),
    dipy: afterN4('DIPY HMRF', byDipy, timePython('dipy_hmrf.py', flat, mask, byDipy)),
  }
}

export default async function* (): AsyncIterable<Row> {
  yield { task: '`lamina --help`', input: '', ours: fastestOf(5, () => timeLamina('--help')) }
  const [image, mask, truth] = ['t1_n3_rf20', 'mask', 'labels'].map(brainWeb)
  const input = 'BrainWeb, 1 mm'
  const { atropos, dipy } = peersOn(image, mask)
  const scored = async (labels: string): Promise<string> => (await meanDice(labels, truth)).toFixed(3)
  for (const method of BRAIN_METHODS) {
    const ours = fastestOf(3, () => segmentBrain(image, '--mask', mask, '--method', method))
    for (const peer of method === 'hmrf' && dipy ? [atropos, dipy] : [atropos]) {
      yield {
        task: method,
        input,
        ours,
        peer,
        note: `mean Dice ${await scored(ours.labels)}${peer ? `, peer ${await scored(peer.labels)}` : ''}`,
      }
    }
  }
  yield { task: 'em-mf, no mask', input, ours: fastestOf(3, () => segmentBrain(image)) }
  yield { task: 'em-mf, whole head', input, ours: segmentBrain(image, '--whole-head') }
  yield {
    task: 'em-mf, T1 and T2',
    input,
    ours: segmentBrain(image, '--mask', mask, '--channel', brainWeb('t2_n0_rf0_brain')),
  }

  const [scan, brain] = await Promise.all([image, mask].map(read))
  const [slice, sliceMask] = await Promise.all([scan, brain].map((volume) => saved(sliceOf(volume, 90))))
  yield { task: 'em-mf', input: 'one slice of it', ours: fastestOf(3, () => segmentBrain(slice, '--mask', sliceMask)) }
  const [large, largeMask] = await Promise.all([tenfoldImage(scan), tenfoldLabels(brain)].map(saved))
  yield { task: 'em-mf', input: TENFOLD, ours: fastestOf(2, () => segmentBrain(large, '--mask', largeMask)) }
  yield { task: 'em-mf, no mask', input: TENFOLD, ours: fastestOf(2, () => segmentBrain(large)) }
}
