import type { Compute } from '../compute/compute.ts'
import { InputError } from '../errors.ts'
import { seededRandom, type Random } from '../random.ts'
import { transformPoint } from '../volume/affine.ts'
import type { LabelMap } from '../volume/labels.ts'
import { indexMap } from '../volume/resample.ts'
import { indexOfOffset, offsetAt, type Grid } from '../volume/volume.ts'
import { featureReader, groupsAt } from './features.ts'
import { probabilitiesOn } from './finish.ts'
import { BACKGROUND_STROKE, MAX_LABELS } from './parameters.ts'
import { applyPasses, candidatesAt, type Pass } from './pass.ts'
import { isPlanar } from './region.ts'
import { spread } from './sampling.ts'
import { keepScan, prepareScan, TOP_LEVEL, type LesionInput, type PreparedScan } from './scan.ts'
import type { Prediction } from './segment.ts'
import { selfTrain } from './self-training.ts'
import { stepWithinMm } from './step.ts'

/** Larger scans are worked on at a coarser step, so that an answer comes at once. */
const MOST_VOXELS = { solid: 2 ** 23, planar: 2 ** 15 }
const SAMPLES_PER_CLASS = 1000
const UNPAINTED_SAMPLES = 6000
const STAGES = [
  { level: 1, cutoff: 0 },
  { level: 0, cutoff: 0.15 },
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

/**
 * Learns from the painted voxels of one scan, and predicts the rest. Painted voxels keep their class. There is no
 * prediction until both lesion and background have been painted.
 */
export function predictFromStrokes(compute: Compute, scan: PreparedScan, strokes: LabelMap): Prediction | undefined {
  const painted = paintedVoxels(strokes)
  const labels = strokes.labels.filter(({ value }) => value !== BACKGROUND_STROKE && painted.has(value))
  if (labels.length === 0 || !painted.has(BACKGROUND_STROKE)) return undefined
  if (labels.length > MAX_LABELS) throw new InputError(`strokes may have at most ${MAX_LABELS} lesion labels`)
  const members = [BACKGROUND_STROKE, ...labels.map(({ value }) => value)].map((value) => painted.get(value)!)

  const probabilities = compute.scratch(() => {
    const random = seededRandom(1)
    const passes = STAGES.map((design) =>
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
  { level, cutoff }: (typeof STAGES)[number],
  painted: { grid: Grid; members: number[][] },
  random: Random,
): Pass {
  const design = { level, cutoff, groups: groupsAt('channel', scan.channels.length, level, TOP_LEVEL) }
  const chosen = painted.members.map((offsets) =>
    moveOffsets(spread(offsets, SAMPLES_PER_CLASS, random), painted.grid, scan.grids[level]),
  )
  if (chosen.slice(1).every(({ length }) => length === 0))
    throw new InputError('the lesion strokes lie outside the mask')
  const unpainted = spread(candidatesAt(compute, scan, design).offsets, UNPAINTED_SAMPLES, random)
  const table = featureReader(compute, scan, design)(Int32Array.from([...chosen.flat(), ...unpainted]))
  const classes = chosen.flatMap((offsets, k) => offsets.map(() => k))
  return { ...design, trees: selfTrain(compute, table, classes, chosen.length, random) }
}

/** The nearest voxels of another grid, for those that lie within it. */
function moveOffsets(offsets: readonly number[], from: Grid, to: Grid): number[] {
  const map = indexMap(from, to)
  return offsets.flatMap((offset) => offsetAt(to, transformPoint(map, indexOfOffset(from, offset))) ?? [])
}
