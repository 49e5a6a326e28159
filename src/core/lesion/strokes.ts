import type { Compute } from '../compute/compute.ts'
import { InputError } from '../errors.ts'
import { growForest } from '../forest/grow.ts'
import { seededRandom, type Random } from '../random.ts'
import { transformPoint } from '../volume/affine.ts'
import type { LabelMap } from '../volume/labels.ts'
import { indexMap } from '../volume/resample.ts'
import { AXES } from '../volume/vector.ts'
import { indexOfOffset, strides, type Grid } from '../volume/volume.ts'
import { featureReader, groupsAt } from './features.ts'
import { probabilitiesOn } from './finish.ts'
import { BACKGROUND_STROKE, MAX_LABELS } from './parameters.ts'
import { applyPasses, candidatesAt, type Pass } from './pass.ts'
import { isPlanar } from './region.ts'
import { spread } from './sampling.ts'
import { keepScan, prepareScan, type LesionInput, type PreparedScan } from './scan.ts'
import type { Prediction } from './segment.ts'
import { stepWithinMm } from './step.ts'

/** Larger scans are worked on at a coarser step, so that an answer comes at once. */
const MOST_VOXELS = { solid: 2 ** 23, planar: 2 ** 15 }
const SAMPLES_PER_CLASS = 1500
/** Most of any scan is background, so voxels drawn at random stand in for the tissues that nobody painted. */
const RANDOM_BACKGROUND = 3000
const TREES = 24
const MIN_LEAF = 20
const DESIGNS = [
  { level: 1, cutoff: 0, top: 3 },
  { level: 0, cutoff: 0.15, top: 3 },
]

/** The part of the work that does not depend on the strokes. It is kept outside the solver's memory. */
export function prepareForStrokes(
  compute: Compute,
  input: LesionInput,
  modalities: readonly (string | undefined)[],
): PreparedScan {
  const [image] = input.channels
  const stepMm = stepWithinMm(image, MOST_VOXELS[isPlanar(image) ? 'planar' : 'solid'])
  const normalisations = modalities.map((modality) => (modality === 'CT' ? 'hounsfield' : 'median'))
  return compute.scratch(() => keepScan(prepareScan(compute, input, { normalisations, stepMm })))
}

/** Learns from the painted voxels of one scan, and predicts the rest. Painted voxels keep their class. */
export function predictFromStrokes(compute: Compute, scan: PreparedScan, strokes: LabelMap): Prediction {
  const painted = paintedVoxels(strokes)
  const labels = strokes.labels.filter(({ value }) => value !== BACKGROUND_STROKE && painted.has(value))
  if (labels.length === 0 || !painted.has(BACKGROUND_STROKE))
    throw new InputError('paint some lesion and some background first')
  if (labels.length > MAX_LABELS) throw new InputError(`strokes may have at most ${MAX_LABELS} lesion labels`)
  const members = [BACKGROUND_STROKE, ...labels.map(({ value }) => value)].map((value) => painted.get(value)!)

  const probabilities = compute.scratch(() => {
    const random = seededRandom(1)
    const passes = DESIGNS.map((design) =>
      compute.scratch(() => learn(compute, scan, design, { grid: strokes, members }, random)),
    )
    return probabilitiesOn(compute, strokes, scan, applyPasses(compute, scan, passes))
  })
  members.forEach((offsets, k) =>
    probabilities.forEach(({ voxels }, plane) =>
      offsets.forEach((offset) => (voxels[offset] = Number(k === plane + 1))),
    ),
  )
  return { labels, probabilities, threshold: 0.5 }
}

function paintedVoxels({ voxels }: LabelMap): Map<number, number[]> {
  const painted = new Map<number, number[]>()
  for (let offset = 0; offset < voxels.length; offset++) {
    if (voxels[offset] !== 0 && !painted.get(voxels[offset])?.push(offset)) painted.set(voxels[offset], [offset])
  }
  return painted
}

function learn(
  compute: Compute,
  scan: PreparedScan,
  { level, cutoff, top }: (typeof DESIGNS)[number],
  painted: { grid: Grid; members: number[][] },
  random: Random,
): Pass {
  const design = { level, cutoff, groups: groupsAt('channel', scan.channels.length, level, top) }
  const chosen = painted.members.map((offsets) =>
    moveOffsets(spread(offsets, SAMPLES_PER_CLASS, random), painted.grid, scan.grids[level]),
  )
  if (chosen.slice(1).every(({ length }) => length === 0))
    throw new InputError('the lesion strokes lie outside the mask')
  chosen[0].push(...spread(candidatesAt(compute, scan, design).offsets, RANDOM_BACKGROUND, random))
  const classes = Uint8Array.from(chosen.flatMap((offsets, k) => offsets.map(() => k)))
  const table = featureReader(compute, scan, design)(Int32Array.from(chosen.flat()))
  const options = { treeCount: TREES, seed: random() * 2 ** 31, minLeaf: MIN_LEAF }
  return { ...design, trees: growForest(compute, table, classes, chosen.length, options).trees }
}

/** The nearest voxels of another grid, for those that lie within it. */
function moveOffsets(offsets: readonly number[], from: Grid, to: Grid): number[] {
  const map = indexMap(from, to)
  const steps = strides(to)
  return offsets.flatMap((offset) => {
    const index = transformPoint(map, indexOfOffset(from, offset)).map(Math.round)
    const inside = AXES.every((axis) => index[axis] >= 0 && index[axis] < to.dimensions[axis])
    return inside ? [index[0] + steps[1] * index[1] + steps[2] * index[2]] : []
  })
}
