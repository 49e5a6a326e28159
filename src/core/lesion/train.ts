import type { Compute } from '../compute/compute.ts'
import { InputError } from '../errors.ts'
import { growForest, type GrownForest } from '../forest/grow.ts'
import type { ReportProgress } from '../progress.ts'
import { seededRandom, type Random } from '../random.ts'
import { VERSION } from '../version.ts'
import { resampleNearest } from '../volume/resample.ts'
import { voxelCount, type Grid } from '../volume/volume.ts'
import { DESCRIPTOR_COUNT } from './descriptors.ts'
import { featureReader } from './features.ts'
import { importanceOf } from './importance.ts'
import type { LesionModel } from './model.ts'
import type { TrainingParameters } from './parameters.ts'
import { applyPass, candidatesAt, type Pass } from './pass.ts'
import { preparationOf, type Plan, type TrainingCase } from './plan.ts'
import { byClass, drawSamples, varyContrast } from './sampling.ts'
import { keepScan, prepareScan, type PreparedScan } from './scan.ts'

/** Cases are loaded one at a time, and more than once, so that memory does not grow with their number. */
export type LoadCase = () => Promise<TrainingCase>

/** Rows of one case. */
interface Samples {
  values: Uint8Array
  classes: Uint8Array
}

const LEAST_SAMPLES = 60_000
const LEAST_SAMPLES_PER_CASE = 2500
const LESION_SHARE = 0.33
/** A picture has so few pixels at the working step that its rows repeat. */
const MIN_LEAF = { solid: 8, planar: 20 }
/** Prepared scans are kept from one pass to the next up to this many voxels, of about six bytes each. */
const KEPT_VOXELS = 2 ** 25
const MOST_FOLDS = 4

/**
 * Trains the two passes in turn. The second must learn from the mistakes that the first makes on new scans, so
 * the first is grown in folds, and each case is judged only by the trees that have not seen it.
 */
export async function trainModel(
  compute: Compute,
  plan: Plan,
  cases: readonly LoadCase[],
  { trees, seed }: Pick<TrainingParameters, 'trees' | 'seed'>,
  report: ReportProgress,
): Promise<LesionModel> {
  const random = seededRandom(seed)
  const passes: Pass[] = []
  const gains: Float64Array[] = []
  let folds: GrownForest[] = []
  const prepare = scanPreparer(compute, plan)
  for (const [passIndex, design] of plan.passes.entries()) {
    const samples: Samples[] = []
    for (const [index, load] of cases.entries()) {
      const fraction = (passIndex + index / (cases.length + 1)) / plan.passes.length
      report({ fraction, stage: `Pass ${passIndex + 1}: case ${index + 1} of ${cases.length}` })
      const previous = passes.at(-1) && { ...passes.at(-1)!, trees: folds[index % folds.length].trees }
      const count = Math.max(LEAST_SAMPLES / cases.length, LEAST_SAMPLES_PER_CASE)
      const loaded = await load()
      samples.push(
        compute.scratch(() =>
          sampleCase(compute, { ...loaded, scan: prepare(index, loaded) }, plan, { design, previous, count }, random),
        ),
      )
    }
    const foldCount = design === plan.passes.at(-1) ? 1 : Math.min(MOST_FOLDS, cases.length)
    folds = compute.scratch(() => growFolds(compute, samples, plan, { design, foldCount, trees }, random))
    passes.push({ ...design, trees: folds.flatMap((fold) => fold.trees) })
    gains.push(folds[0].gains.map((_, feature) => folds.reduce((sum, fold) => sum + fold.gains[feature], 0)))
  }
  const training = { caseCount: cases.length, seed, laminaVersion: VERSION, importance: importanceOf(plan, gains) }
  return { ...plan, passes, training }
}

type Design = Plan['passes'][number]

function scanPreparer(compute: Compute, plan: Plan): (index: number, loaded: TrainingCase) => PreparedScan {
  const kept = new Map<number, PreparedScan>()
  let keptVoxels = 0
  return (index, loaded) => {
    const scan = kept.get(index) ?? prepareScan(compute, loaded, preparationOf(plan))
    if (kept.has(index)) return scan
    keptVoxels += voxelCount(scan.grids[0]) * plan.channels.length + voxelCount(scan.region) / 6
    if (keptVoxels <= KEPT_VOXELS) kept.set(index, keepScan(scan))
    return scan
  }
}

function sampleCase(
  compute: Compute,
  { scan, ...loaded }: TrainingCase & { scan: PreparedScan },
  plan: Plan,
  { design, previous, count }: { design: Design; previous?: Pass; count: number },
  random: Random,
): Samples {
  const belief = previous && applyPass(compute, scan, previous)
  const classes = classesOn(scan.grids[design.level], loaded, plan)
  const { offsets } = candidatesAt(compute, scan, design, belief)
  const chosen = drawSamples(byClass(offsets, classes, plan.labels.length + 1), count, LESION_SHARE, random)
  const table = featureReader(compute, scan, design, belief)(chosen)
  varyContrast(table, design.groups, preparationOf(plan).normalisations, random)
  return { values: table.values.slice(), classes: Uint8Array.from(chosen, (offset) => classes[offset]) }
}

function classesOn(grid: Grid, { labels }: TrainingCase, plan: Plan): Uint8Array {
  const classOfLabel = new Uint8Array(2 ** 16)
  plan.labels.forEach(({ value }, index) => (classOfLabel[value] = index + 1))
  const { voxels } = resampleNearest(labels, grid)
  const classes = new Uint8Array(voxels.length)
  for (let offset = 0; offset < classes.length; offset++) classes[offset] = classOfLabel[voxels[offset]]
  return classes
}

/** Forest f leaves out the cases f, f + `foldCount` and so on; a single forest has them all. */
function growFolds(
  compute: Compute,
  samples: readonly Samples[],
  plan: Plan,
  { design, foldCount, trees }: { design: Design; foldCount: number; trees: number },
  random: Random,
): GrownForest[] {
  const featureCount = design.groups.length * DESCRIPTOR_COUNT
  const rowCount = samples.reduce((sum, { classes }) => sum + classes.length, 0)
  const table = { values: compute.allocate(Uint8Array, rowCount * featureCount), featureCount }
  const [classes, foldOfRow] = [new Uint8Array(rowCount), new Uint8Array(rowCount)]
  let first = 0
  samples.forEach((part, index) => {
    table.values.set(part.values, first * featureCount)
    classes.set(part.classes, first)
    foldOfRow.fill(index % foldCount, first)
    first += part.classes.length
  })
  if (!classes.some((k) => k > 0)) {
    throw new InputError('the labelled lesions are too small to learn from, or lie outside the masks')
  }
  return Array.from({ length: foldCount }, (_, fold) => {
    // Where only this fold has lesions, the others could teach nothing.
    const apart = classes.some((k, row) => k > 0 && foldOfRow[row] !== fold)
    return growForest(compute, table, classes, plan.labels.length + 1, {
      treeCount: Math.ceil(trees / foldCount),
      seed: random() * 2 ** 31,
      minLeaf: MIN_LEAF[plan.planar ? 'planar' : 'solid'],
      maxDraws: Math.ceil(rowCount / 3),
      uses: (row) => !apart || foldOfRow[row] !== fold,
    })
  })
}
