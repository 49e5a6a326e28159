import { join } from 'node:path'
import { Compute } from '../../src/core/compute/compute.ts'
import { smooth } from '../../src/core/filters/gaussian.ts'
import { measureKnee } from '../../src/core/knee/cartilage/measure.ts'
import { FAINT_JOINT_SURFACES } from '../../src/core/knee/warnings.ts'
import { diceOf } from '../../src/core/lesion/cross-validate.ts'
import { mean } from '../../src/core/numbers.ts'
import { normal, seededRandom } from '../../src/core/random.ts'
import { compose, rotation, scaling, transformPoint, type Affine } from '../../src/core/volume/affine.ts'
import { KNEE_LABELS } from '../../src/core/volume/label-tables.ts'
import { maskOfLabels } from '../../src/core/volume/labels.ts'
import { canonicalGrid } from '../../src/core/volume/orientation.ts'
import { regrid, resampleLinear, resampleNearest } from '../../src/core/volume/resample.ts'
import { median } from '../../src/core/volume/statistics.ts'
import { perAxis, type Vec3 } from '../../src/core/volume/vector.ts'
import {
  indexOfOffset,
  spacingMm,
  withVoxels,
  type Grid,
  type Mask,
  type Volume,
} from '../../src/core/volume/volume.ts'
import { readKneeModel } from '../../src/native-worker/knee-model.ts'
import { read } from '../brain.ts'
import { realData, saved, scratchFolder, timeLamina, type Row } from '../measure.ts'

type Knee = { input: string; image: Volume; labels: Mask }

const [compute, model] = [new Compute(), await readKneeModel()]
const asMask = (map: Volume): Mask => withVoxels(map, new Uint8Array(map.voxels))
const on = (grid: Grid, { input, image, labels }: Knee): Knee => ({
  input,
  image: resampleLinear(image, grid),
  labels: resampleNearest(labels, grid),
})

/** With its axes across the knee, from front to back, and along the leg. */
async function load(input: string, folder: string): Promise<Knee> {
  const [image, labels] = await Promise.all(
    ['image', 'labels'].map((f) => read(realData(`knee/${folder}/${f}.nii.gz`))),
  )
  return on(canonicalGrid(image), { input, image, labels: asMask(labels) })
}

async function segment(image: Volume, ...options: string[]): Promise<{ found: Mask; warned: boolean }> {
  const out = scratchFolder()
  const { stdout } = timeLamina('segment', 'knee', await saved(image), ...options, '--json', '--out', out)
  return { found: asMask(await read(join(out, 'labels.nii.gz'))), warned: stdout.includes(FAINT_JOINT_SURFACES) }
}

async function dice(task: string, { input, image, labels }: Knee): Promise<Row> {
  const { found, warned } = await segment(image)
  const present = [1, 3, 5, 2, 4].filter((label) => labels.voxels.includes(label))
  const each = present.map((label) => diceOf(maskOfLabels(found, [label]).voxels, maskOfLabels(labels, [label]).voxels))
  return { task, input, note: `Dice ${each.map((value) => value.toFixed(2)).join(' / ')}${warned ? ', warned' : ''}` }
}

async function thickness(task: string, { input, image, labels }: Knee, ...options: string[]): Promise<Row> {
  const maps = [(await segment(image, ...options)).found, labels]
  const [ours, theirs] = maps.map((map) => measureKnee(compute, model, { ...map, labels: KNEE_LABELS }).compartments)
  const oursMm = new Map(ours.map(({ name, meanThicknessMm }) => [name, meanThicknessMm]))
  const errors = theirs.map(({ name, meanThicknessMm }) => Math.abs(meanThicknessMm - (oursMm.get(name) ?? 0)))
  const [usual, largest] = [mean(errors), Math.max(...errors)].map((mm) => mm.toFixed(2))
  return { task, input, note: `${errors.length} compartments, mean error ${usual} mm, largest ${largest} mm` }
}

function moved({ input, image, labels }: Knee, motion: Affine): Knee {
  const voxelToLps = compose(motion, image.voxelToLps)
  return { input, image: { ...image, voxelToLps }, labels: { ...labels, voxelToLps } }
}

function turned(knee: Knee, radians: Vec3): Knee {
  const middle = perAxis((axis) => knee.image.dimensions[axis] / 2)
  return on(knee.image, moved(knee, rotation(radians, transformPoint(knee.image.voxelToLps, middle))))
}

function sliced(knee: Knee, across: number, mm: number): Knee {
  const stepsMm = perAxis((axis) => (axis === across ? mm : spacingMm(knee.image)[axis]))
  const blurMm = perAxis((axis) => (axis === across ? mm / Math.sqrt(12) : 0))
  return on(regrid(knee.image, stepsMm), { ...knee, image: smooth(compute, knee.image, blurMm) })
}

function shaded(knee: Knee, shade: (value: number, at: number) => number, noise = 0): Knee {
  const [random, sigma] = [seededRandom(1), noise * levelOf(knee, 3)]
  const noisy = (value: number): number => Math.hypot(value + sigma * normal(random), sigma * normal(random))
  // Zeros are padding, and stay.
  const voxels = Float32Array.from(knee.image.voxels).map((value, at) => value && noisy(shade(Math.abs(value), at)))
  return { ...knee, image: withVoxels(knee.image, voxels) }
}

const levelOf = ({ image, labels }: Knee, label: number): number =>
  median(image.voxels.filter((_, at) => labels.voxels[at] === label))

function darkened(knee: Knee): Knee {
  const gain = levelOf(knee, 3) / levelOf(knee, 2)
  const { voxels } = smooth(compute, maskOfLabels(knee.labels, [2, 4, 6]), 0.3)
  return shaded(knee, (value, at) => value * gain ** Math.min(1, 2 * voxels[at]), 0.08)
}

export default async function* (): AsyncIterable<Row> {
  const sagittal = await load('sagittal', 'clinical_sjtu/s01_sag')
  const [axial, low] = [await load('axial', 'clinical_sjtu/s01_axi'), await load('low field', 'lowfield_bones/s01')]
  for (const knee of [sagittal, axial, low]) yield dice('automatic', knee)
  yield thickness('thickness, automatic', sagittal)
  for (const knee of [sagittal, await load('DESS slab', 'oai_dess_slab/s01')])
    yield thickness('thickness, given the bones', knee, '--bones', await saved(knee.labels))

  const [nx, ny, nz] = sagittal.image.dimensions
  const altered = {
    'coronal slices of 4 mm': sliced(low, 1, 4),
    'tilted by 28°': turned(low, [0.49, 0, 0]),
    'turned by 30° about the leg': turned(low, [0, 0, 0.52]),
    mirrored: moved(sagittal, scaling([-1, 1, 1])),
    'scaled by 0.8': moved(sagittal, scaling([0.8, 0.8, 0.8])),
    'scaled by 1.2': moved(sagittal, scaling([1.2, 1.2, 1.2])),
    'a third cut off one side': on({ ...sagittal.image, dimensions: [Math.round((2 * nx) / 3), ny, nz] }, sagittal),
    'noise of 20% of the marrow': shaded(sagittal, (value) => value, 0.2),
    'gamma 0.7': shaded(sagittal, (value) => value ** 0.7),
    'gamma 1.6': shaded(sagittal, (value) => value ** 1.6),
    'fivefold gain': shaded(sagittal, (value, at) => value * 5 ** (indexOfOffset(sagittal.image, at)[1] / ny)),
  }
  for (const [task, knee] of Object.entries(altered)) yield dice(task, knee)

  // It has no labels, so its reference is the result on the scan as it is.
  const image = await read(realData('knee/dicom/pykneer_dess_echo1'))
  for (const knee of [sagittal, axial, { input: 'whole DESS', image, labels: (await segment(image)).found }])
    yield dice('cartilage as dark as the marrow', darkened(knee))
}
