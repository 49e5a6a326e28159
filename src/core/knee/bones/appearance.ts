import type { Compute } from '../../compute/compute.ts'
import { growForest } from '../../forest/grow.ts'
import { predictForest } from '../../forest/predict.ts'
import { describe, sampleSharp, soften } from '../../kernels/bone-appearance.wasm.ts'
import { sum } from '../../numbers.ts'
import { blocksFor, overPoints } from '../../shape/kernel-calls.ts'
import { raysThrough, type Ruler } from '../../shape/profiles.ts'
import { neighboursIn, type Surface } from '../../shape/surface.ts'
import type { Volume } from '../../volume/volume.ts'

/** A bone as it stands, and what the forest may know of each vertex from the model, in the solver's memory. */
export interface Standing {
  surface: Surface
  model: { mean: Float32Array; cartilageFrequency: Float32Array }
}

/** The places of vertex v that lie in the scan start at `firstSeen[v]`, and have the rows from `firstRows[v]` on. */
export interface Votes {
  firstSeen: Uint8Array
  firstRows: Int32Array
  /** Per row, P(outside) and P(inside). */
  votes: Float32Array
}

const CONTEXT_MM = 5
const FEATURE_COUNT = 23
const TRAINING_ROWS = 12_000
/** Places this near the present surface are too uncertain to learn from. */
const UNCERTAIN_MM = 0.7

/**
 * Learns from the surfaces as they stand, which are mostly right, how inside differs from outside in this scan, and
 * votes on each place of `ruler`, in steps of half a millimetre, along each normal.
 */
export function voteOnInside(compute: Compute, image: Volume, bones: readonly Standing[], ruler: Ruler): Votes[] {
  const profiles = bones.map(({ surface }) => profilesOf(compute, image, surface, ruler))
  const rowCount = sum(profiles.map(({ seen }) => sum(seen)))
  const [table, classes] = [FEATURE_COUNT, 1].map((width) => compute.reserve(Uint8Array, rowCount * width))
  const training = { classes, uncertainMm: UNCERTAIN_MM, every: rowCount / (4 * TRAINING_ROWS) }
  let nextRow = 0
  const rows = profiles.map(({ seen, ...own }, bone) => {
    const firstRows = compute.reserve(Int32Array, seen.length + 1)
    firstRows[0] = nextRow
    for (let v = 0; v < seen.length; v++) firstRows[v + 1] = nextRow += seen[v]
    const roughs = compute.reserve(Float32Array, blocksFor(seen.length) * own.width)
    const output = { firstRows, table, featureCount: FEATURE_COUNT, ...training }
    overPoints(compute, describe, seen.length, { ...own, ...bones[bone].model, roughs, ...output })
    return { firstSeen: own.firstSeen, firstRows }
  })
  const features = { values: table, featureCount: FEATURE_COUNT }
  const { trees } = growForest(compute, features, classes, 2, {
    treeCount: 12,
    seed: 1,
    minLeaf: 20,
    maxDraws: TRAINING_ROWS,
    uses: (row) => classes[row] < 2,
  })
  const votes = predictForest(compute, trees, features)
  return rows.map((own) => ({ ...own, votes }))
}

/** The intensities along each normal, as they are and averaged with the neighbours'. */
function profilesOf(compute: Compute, image: Volume, surface: Surface, { firstMm, stepMm, length }: Ruler) {
  const count = surface.areas.length
  const margin = Math.round(CONTEXT_MM / stepMm)
  const width = length + 2 * margin
  const [sharp, soft, deviation] = [0, 1, 2].map(() => compute.reserve(Float32Array, count * width))
  const [firstSeen, seen] = [0, 1].map(() => compute.reserve(Uint8Array, count))
  const neighbours = neighboursIn(compute, surface.triangles)
  const profiles = { firstMm, stepMm, margin, width, sharp, soft, deviation, firstSeen, seen, ...neighbours }
  overPoints(compute, sampleSharp, count, {
    ...raysThrough(compute, image, surface, { withinSlices: true }),
    ...profiles,
  })
  overPoints(compute, soften, count, profiles)
  return profiles
}
