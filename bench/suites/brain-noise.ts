// Also redraws docs/images/brain-noise.svg.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { BRAIN_METHODS } from '../../src/core/brain/methods/list.ts'
import { normal, seededRandom } from '../../src/core/random.ts'
import { quantile } from '../../src/core/volume/statistics.ts'
import { indexOfOffset, withVoxels, type Volume } from '../../src/core/volume/volume.ts'
import { writeNifti } from '../../src/formats/nifti/write.ts'
import { agreement, brainWeb, read, segmentBrain } from '../brain.ts'
import { linePlots, type Plot } from '../line-plots.ts'
import { scratchFolder, type Row } from '../measure.ts'

const RUNS: Record<string, string[]> = {
  ...Object.fromEntries(BRAIN_METHODS.map((method) => [method, ['--method', method]])),
  'em-mf, no MRF': ['--beta', '0'],
  'em-mf, no bias field': ['--no-bias'],
  'em-mf, no geometric prior': ['--no-geometric-prior'],
}
const SWEEPS = [
  { title: 'Noise (%), at 20% bias', xs: [1, 3, 5, 7, 9], levels: (x: number) => [x, 20] },
  { title: 'Bias (%), at 3% noise', xs: [0, 20, 40], levels: (x: number) => [3, x] },
]

/** As BrainWeb defines them: Rician noise as a percentage of white matter, and a smooth gain that spans `bias` percent. */
function degrade(clean: Volume, truth: Volume, noise: number, bias: number): Volume {
  const sigma =
    (noise / 100) * quantile(new Float32Array(clean.voxels).filter((_, at) => truth.voxels[at] === 3).sort(), 0.5)
  const field = Float32Array.from(truth.voxels, (label, at) => {
    const [i, j, k] = indexOfOffset(truth, at)
    return label ? Math.sin(i / 70 + k / 55) + Math.cos(j / 60 - k / 90) : NaN
  })
  const inside = field.filter(Number.isFinite).sort()
  const [low, span] = [inside[0], inside.at(-1)! - inside[0]]
  const random = seededRandom(1)
  const gain = (at: number): number => 1 + (bias / 100) * ((field[at] - low) / span - 0.5)
  return withVoxels(
    clean,
    Float32Array.from(
      clean.voxels,
      (value, at) => truth.voxels[at] && Math.hypot(value * gain(at) + sigma * normal(random), sigma * normal(random)),
    ),
  )
}

export default async function* (): AsyncIterable<Row> {
  const [clean, truth] = await Promise.all(['t1_n0_rf0_brain', 'labels'].map(brainWeb).map(read))
  const image = join(scratchFolder(), 'image.nii')
  const plots: Plot[] = []
  for (const { title, xs, levels } of SWEEPS) {
    const lines: Plot['lines'] = Object.fromEntries(Object.keys(RUNS).map((name) => [name, []]))
    for (const [noise, bias] of xs.map(levels)) {
      await writeNifti(image, degrade(clean, truth, noise, bias))
      for (const [name, options] of Object.entries(RUNS)) {
        lines[name].push(
          agreement(await read(segmentBrain(image, '--mask', brainWeb('labels'), ...options).labels), truth, 2).kappa,
        )
      }
    }
    plots.push({ title, xs, lines })
    for (const [task, kappas] of Object.entries(lines))
      yield {
        task,
        input: `${title}: ${xs.join(', ')}`,
        note: `kappa ${kappas.map((kappa) => kappa.toFixed(3)).join(', ')}`,
      }
  }
  writeFileSync(
    join(import.meta.dirname, '../../docs/images/brain-noise.svg'),
    linePlots(plots, 'Grey-matter kappa', [0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 1]),
  )
}
