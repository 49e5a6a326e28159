import { join } from 'node:path'
import type { BrainDetails } from '../src/core/brain/report.ts'
import { overlapFigures } from '../src/core/metrics/overlap.ts'
import { mean } from '../src/core/numbers.ts'
import { maskOfLabels } from '../src/core/volume/labels.ts'
import { withVoxels, type Volume } from '../src/core/volume/volume.ts'
import { readScan } from '../src/formats/read.ts'
import type { RunRecord } from '../src/native-worker/segmentation/result.ts'
import { realData, scratchFolder, timeLamina, type Measurement } from './measure.ts'

export const brainWeb = (name: string): string => realData(`brain/brainweb/normal/${name}.nii.gz`)
export const read = async (path: string): Promise<Volume> => (await readScan({ path })).volume

export function segmentBrain(
  ...args: (string | number)[]
): Measurement & { labels: string; mask: string; run: RunRecord<BrainDetails> } {
  const out = scratchFolder()
  const { stdout, ...measurement } = timeLamina('segment', 'brain', ...args, '--json', '--out', out)
  return { ...measurement, labels: join(out, 'labels.nii.gz'), mask: join(out, 'mask.nii.gz'), run: JSON.parse(stdout) }
}

/** Dice and Cohen's kappa of one label, over the voxels that the reference labels. */
export function agreement(found: Volume, truth: Volume, label: number): { dice: number; kappa: number } {
  const scored = Uint8Array.from(found.voxels, (value, at) => truth.voxels[at] && value)
  const masks = [new Uint8Array(truth.voxels), scored].map((voxels) => maskOfLabels(withVoxels(truth, voxels), [label]))
  const { dice, kappa } = overlapFigures(
    masks[0],
    masks[1],
    masks[0].voxels.reduce((count, _, at) => count + Number(truth.voxels[at] > 0), 0),
  )
  return { dice: dice!, kappa: kappa! }
}

export async function meanDice(foundPath: string, truthPath: string): Promise<number> {
  const [found, truth] = await Promise.all([foundPath, truthPath].map(read))
  return mean([1, 2, 3].map((label) => agreement(found, truth, label).dice))
}
