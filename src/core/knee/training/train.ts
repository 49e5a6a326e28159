import type { Compute } from '../../compute/compute.ts'
import { blame, InputError } from '../../errors.ts'
import { learnPrior, type PriorCase } from '../../geometric-prior/learn-prior.ts'
import { copyDescription } from '../../geometric-prior/primitives.ts'
import { relate } from '../../geometric-prior/relation.ts'
import { indexOfLargest } from '../../numbers.ts'
import type { ReportProgress } from '../../progress.ts'
import type { ShapeModel } from '../../shape/shape-model.ts'
import type { LabelMap } from '../../volume/labels.ts'
import { maskInBox, labelRegions } from '../../volume/regions.ts'
import { spacingMm, voxelVolumeMl, withVoxels } from '../../volume/volume.ts'
import { BONES, FEMUR, type Side } from '../anatomy.ts'
import { THINNEST_MM, thicknessAlongNormals } from '../cartilage/thickness.ts'
import { boneDistances, shareDistances, type BoneDistances } from '../fitting/bone-distances.ts'
import type { KneeModel } from '../model.ts'
import { ENOUGH_CASES, FEWEST_CASES } from '../parameters.ts'
import { placeOnDistances, primaryOf } from '../placed-knee.ts'
import { correspond, learnShapes } from './learn-shapes.ts'
import { agreeOnSides, trochleaTilt } from './sides.ts'
import { templateOf } from './template.ts'

/** A label map that is read when needed, twice, so that many never share the memory. */
export interface KneeCase {
  name: string
  read(): Promise<LabelMap>
}

const REACH_MM = 7
/** The prior learns from one voxel in about this volume. */
const SAMPLE_ML = 0.002

export async function trainKnee(
  compute: Compute,
  cases: readonly KneeCase[],
  report: ReportProgress,
): Promise<{ model: KneeModel; sides: Side[] }> {
  if (cases.length < FEWEST_CASES)
    throw new InputError(`a knee model needs at least ${FEWEST_CASES} cases, and ${ENOUGH_CASES} or more to be good`)
  const { shapes, sides, knees } = await learnBones(compute, cases, report)

  const perBone = BONES.map(() => ({ samples: [] as PriorCase[], thicknesses: [] as Float32Array[] }))
  for (const [index, { name, read }] of cases.entries()) {
    report({ fraction: 0.4 + (0.5 * index) / cases.length, stage: 'Relating cartilage to bone' })
    await compute.scratchAsync(async () => {
      const labels = compute.shareVolume(await read())
      const placed = await blame(name, () =>
        compute.scratch(() =>
          placeOnDistances(compute, shapes, shareDistances(compute, knees[index]), labels, sides[index]),
        ),
      )
      for (const [bone, { samples, thicknesses }] of perBone.entries()) {
        const primary = primaryOf(labels, shapes, placed, bone, REACH_MM)!
        const cartilage = maskInBox(labels, [BONES[bone].cartilage], primary.box)
        compute.scratch(() => {
          const { offsets, description } = relate(compute, primary, REACH_MM, SAMPLE_ML / voxelVolumeMl(labels))
          const secondary = Uint8Array.from(offsets, (offset) => cartilage.voxels[offset])
          samples.push({ description: copyDescription(description), secondary })
          thicknesses.push(thicknessAlongNormals(compute, cartilage, primary.surface))
        })
      }
    })
  }

  const bones = shapes.map((shape, bone) => {
    report({ fraction: 0.9 + bone / 30, stage: 'Choosing primitives' })
    const { samples, thicknesses } = perBone[bone]
    if (!samples.some(({ secondary }) => secondary.includes(1))) {
      throw new InputError(`no case has cartilage (${BONES[bone].cartilage}) on its ${BONES[bone].name}`)
    }
    const prior = compute.scratch(() => learnPrior(compute, samples, REACH_MM))
    for (const { probabilities } of Object.values(prior.tables)) roundTo(probabilities, 1024)
    for (const mode of shape.modes) roundTo(mode, 64)
    const present = Array.from(shape.shaftEnd, (_, v) =>
      thicknesses.map((row) => row[v]).filter((mm) => mm >= THINNEST_MM),
    )
    return {
      ...shape,
      cartilageFrequency: Float32Array.from(present, ({ length }) => length / cases.length),
      cartilageMm: Float32Array.from(present, (values) => values.reduce((sum, mm) => sum + mm / values.length, 0)),
      prior,
    }
  })
  return { model: { caseCount: cases.length, bones }, sides }
}

async function learnBones(
  compute: Compute,
  cases: readonly KneeCase[],
  report: ReportProgress,
): Promise<{ shapes: ShapeModel[]; sides: Side[]; knees: BoneDistances[] }> {
  const knees: BoneDistances[] = []
  const tilts: number[] = []
  for (const [index, { name, read }] of cases.entries()) {
    report({ fraction: (0.25 * index) / cases.length, stage: 'Reading the bones' })
    const labels = await read()
    const present = labelRegions(labels)
    const missing = BONES.find(({ label }) => !present.has(label))
    if (missing) throw new InputError(`${name}: the labels have no ${missing.name} (${missing.label})`)
    // Many knees would not fit in the solver's memory.
    knees.push(
      compute.scratch(() => boneDistances(compute, labels).map((field) => withVoxels(field!, field!.voxels.slice()))),
    )
    const { cartilage } = BONES[FEMUR]
    const region = present.get(cartilage)
    tilts.push(region ? compute.scratch(() => trochleaTilt(compute, maskInBox(labels, [cartilage], region))) : 0)
  }
  report({ fraction: 0.25, stage: 'Telling left from right' })
  const reference = longestShafts(knees)
  const sides = agreeOnSides(compute, templateOf(compute, knees[reference], 'right'), knees, tilts)
  let shapes = templateOf(compute, knees[reference], sides[reference])
  // The second pass starts from the mean, which frees the result of the knee that gave the template.
  for (const fraction of [0.3, 0.35]) {
    report({ fraction, stage: 'Learning the shapes' })
    const current = shapes
    shapes = learnShapes(
      compute,
      current,
      knees.map((distances, index) =>
        compute.scratch(() => correspond(compute, current, shareDistances(compute, distances), sides[index])),
      ),
    )
  }
  return { shapes, sides, knees }
}

/** The knee whose shorter shaft is longest. */
function longestShafts(knees: readonly BoneDistances[]): number {
  const lengths = knees.map((distances) =>
    Math.min(...distances.slice(0, 2).map((field) => field!.dimensions[2] * spacingMm(field!)[2])),
  )
  return indexOfLargest(lengths)
}

/** To a fraction with few bits, which a model file compresses well. */
function roundTo(values: Float32Array, steps: number): void {
  for (let i = 0; i < values.length; i++) values[i] = Math.round(values[i] * steps) / steps + 0
}
