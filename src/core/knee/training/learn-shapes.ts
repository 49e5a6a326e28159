import { EigenvalueDecomposition } from 'ml-matrix'
import { matrixOf } from '../../algebra/cholesky.ts'
import type { Compute } from '../../compute/compute.ts'
import { transformPoints } from '../../shape/points.ts'
import { compose, IDENTITY, invert, transformPoint } from '../../volume/affine.ts'
import { FEMUR, type Side } from '../anatomy.ts'
import type { BoneDistances } from '../fitting/bone-distances.ts'
import { relax } from '../../shape/deform.ts'
import { fitShapesToLabels, wrapLabels } from '../fitting/fit-labels.ts'
import { modelToLps, type BoneFit, type ShapeModel } from '../../shape/shape-model.ts'
import { orientedSurface } from '../../shape/surface.ts'

const MOST_MODES = 30
/** The shafts beyond this distance from the joint are seldom labelled, and have no say in what the modes are. */
const LABELLED_MM = 75

/** One knee's bones in correspondence with `shapes`: per bone its pose, and its vertices with that pose undone. */
export type Correspondence = { pose: number[]; points: Float32Array }[]

export function correspond(
  compute: Compute,
  shapes: readonly ShapeModel[],
  distances: BoneDistances,
  side: Side,
): Correspondence {
  const { knee } = fitShapesToLabels(compute, shapes, distances, [side])
  return wrapLabels(compute, shapes, knee, distances).map(({ points }, bone) => ({
    pose: knee[bone].pose,
    points: transformPoints(invert(modelToLps(knee[bone], shapes[bone].pivot)), points),
  }))
}

/** The mean and principal modes of each bone, with the bones set in the knees' mean posture. */
export function learnShapes(
  compute: Compute,
  shapes: readonly ShapeModel[],
  knees: readonly Correspondence[],
): ShapeModel[] {
  const meanPose = (bone: number): BoneFit => ({
    anchor: IDENTITY,
    pose: [...average(knees.map((knee) => knee[bone].pose))],
    weights: [],
  })
  const femur = modelToLps(meanPose(FEMUR), shapes[FEMUR].pivot)
  return shapes.map((shape, bone) => {
    const posture = bone === FEMUR ? femur : compose(femur, modelToLps(meanPose(bone), shape.pivot))
    const samples = knees.map((knee) => transformPoints(posture, knee[bone].points))
    const mean = average(samples)
    const deviations = samples.map((points) => points.map((value, i) => value - mean[i]))
    return {
      ...shape,
      mean: relax(compute, orientedSurface(mean, shape.triangles)).points,
      modes: principalModes(deviations, (i) => Math.abs(mean[i - (i % 3) + 2]) < LABELLED_MM),
      pivot: transformPoint(posture, shape.pivot),
    }
  })
}

function average(rows: readonly ArrayLike<number>[]): Float32Array {
  const mean = new Float32Array(rows[0].length)
  for (const row of rows) for (let i = 0; i < mean.length; i++) mean[i] += row[i] / rows.length
  return mean
}

/** With D the deviations, the eigenvectors e of D D' give modes D' e / sqrt(n - 1), one standard deviation long. */
function principalModes(deviations: Float32Array[], counts: (coordinate: number) => boolean): Float32Array[] {
  const parts = deviations.map((row) => row.filter((_, i) => counts(i)))
  const gram = matrixOf(parts.length, (a, b) => {
    let sum = 0
    for (let i = 0; i < parts[a].length; i++) sum += parts[a][i] * parts[b][i]
    return sum
  })
  // The eigenvalues ascend.
  const { eigenvectorMatrix } = new EigenvalueDecomposition(gram, { assumeSymmetric: true })
  return Array.from({ length: Math.min(MOST_MODES, parts.length - 1) }, (_, m) => {
    const mode = new Float32Array(deviations[0].length)
    for (const [n, row] of deviations.entries()) {
      const weight = eigenvectorMatrix.get(n, parts.length - 1 - m) / Math.sqrt(parts.length - 1)
      for (let i = 0; i < mode.length; i++) mode[i] += weight * row[i]
    }
    return mode
  })
}
