import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { Compute } from '../../src/core/compute/compute.ts'
import { EXPORT_FORMATS } from '../../src/core/export-options.ts'
import { marchCubes } from '../../src/core/mesh/marching-cubes.ts'
import { surfaceOf } from '../../src/core/mesh/surface.ts'
import type { Comparison } from '../../src/core/metrics/comparison.ts'
import { transformPoint } from '../../src/core/volume/affine.ts'
import { crop, padBox } from '../../src/core/volume/box.ts'
import { labelRegions, maskInBox } from '../../src/core/volume/regions.ts'
import { resampleNearest } from '../../src/core/volume/resample.ts'
import { add, scale, subtract, type Vec3 } from '../../src/core/volume/vector.ts'
import type { Grid, Mask } from '../../src/core/volume/volume.ts'
import { readLabelMap, readScan } from '../../src/formats/read.ts'
import {
  fastestOf,
  findPeer,
  realData,
  saved,
  scratchFolder,
  timeCommand,
  timeLamina,
  timeCall,
  type Measurement,
  type Row,
} from '../measure.ts'
import { TENFOLD, tenfoldLabels } from '../sizes.ts'

const PEER = join(import.meta.dirname, '../peers/label_maps.py')
const RUNS = 3
const python = findPeer('python')

function comparing(input: string, paths: string[], runs: number, withPeer = true): Row {
  const ours = fastestOf(runs, () => timeLamina('compare', ...paths, '--json'))
  if (!python || !withPeer) return { task: 'compare', input, ours }
  const peer = fastestOf(runs, () => timeCommand(python, PEER, 'compare', ...paths))
  const [a, b] = [ours, peer].map(({ stdout }) => (JSON.parse(stdout) as Comparison).labels)
  const gaps = a.flatMap((row, index) =>
    (['hausdorffMm', 'hd95Mm', 'assdMm'] as const).map((key) => Math.abs(row[key]! - b[index][key]!)),
  )
  return {
    task: 'compare',
    input,
    ours,
    peer: { name: 'SimpleITK', ...peer },
    note: `distances agree to ${Math.max(...gaps).toExponential(0)} mm`,
  }
}

async function* meshing(input: string, path: string): AsyncGenerator<Row> {
  const { map } = await readLabelMap({ path })
  const masks = Array.from(labelRegions(map), ([label, region]) =>
    maskInBox(
      map,
      [label],
      padBox(region, () => 1),
    ),
  )
  const peer = python
    ? { name: 'scikit-image', ...fastestOf(RUNS, () => JSON.parse(timeCommand(python, PEER, 'mesh', path).stdout)) }
    : undefined
  const compute = new Compute()
  const time = (mesh: (mask: Mask) => unknown): Measurement =>
    fastestOf(RUNS, () => timeCall(() => masks.forEach(mesh)))
  yield { task: 'marching cubes', input, ours: time(marchCubes), peer, note: 'one thread' }
  const ours = time((mask) => surfaceOf(compute, mask))
  yield { task: 'the same, smoothed', input, ours, peer, note: 'one thread; the peer does not smooth' }
}

export default async function* outputs(): AsyncGenerator<Row> {
  // Two visits of one knee, put on one grid. They lie a centimetre apart, as no two raters' masks do.
  const visits = await Promise.all(
    ['00m', '72m'].map((visit) =>
      readLabelMap({ path: realData(`knee/labels_oai_akoa/9102958_${visit}/labels.nii.gz`) }),
    ),
  )
  const grid = visits[0].map
  const knees = visits.map(({ map }) => resampleNearest(map, grid))
  const usual = await Promise.all(knees.map(saved))
  const slices = await Promise.all(knees.map((knee) => saved(crop(knee, { start: [50, 0, 0], end: [51, 384, 384] }))))
  const large = await Promise.all(knees.map(tenfoldLabels).map(saved))
  yield comparing('one slice', slices, 3, false)
  yield comparing('two knees, 384 x 384 x 160', usual, 3)
  yield comparing(TENFOLD, large, 1)
  yield {
    task: 'consensus',
    input: 'three knees',
    ours: timeLamina('compare', ...usual, realData('knee/labels_oai_akoa/9031930_00m/labels.nii.gz')),
  }

  yield* meshing('knee', usual[0])
  yield* meshing('brain, 1 mm', realData('brain/brainweb/normal/labels.nii.gz'))
  yield* meshing('knee, ten times the voxels', large[0])

  const series = realData('knee/dicom/pykneer_dess_echo1')
  const { volume } = await readScan({ path: series })
  const centre = ({ voxelToLps, dimensions }: Grid): Vec3 => transformPoint(voxelToLps, scale(dimensions, 0.5))
  const origin = add(grid.voxelToLps.origin, subtract(centre(volume), centre(grid)))
  const knee = await saved(resampleNearest({ ...knees[0], voxelToLps: { ...grid.voxelToLps, origin } }, volume))
  for (const [format, { extension }] of Object.entries(EXPORT_FORMATS)) {
    const options = ['--source', series, '--labels', 'knee', '--side', 'right', '--format', format]
    const ours = timeLamina('export', knee, ...options, '--out', join(scratchFolder(), `knee${extension}`))
    yield { task: `export ${format}`, input: 'knee on 512 x 512 x 80 DICOM', ours }
  }

  const cohort = realData('brain/ibsr18')
  const results = scratchFolder()
  const ours = timeLamina('batch', 'brain', cohort, '--out', results)
  yield {
    task: 'batch brain',
    input: 'IBSR, with references',
    ours: { seconds: ours.seconds },
    note: `${readdirSync(cohort).length} subjects`,
  }
  yield {
    task: 'batch, resumed',
    input: 'the same, all done',
    ours: timeLamina('batch', 'brain', cohort, '--out', results),
  }
}
