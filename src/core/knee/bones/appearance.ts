import type { Compute } from '../../compute/compute.ts'
import { growForest } from '../../forest/grow.ts'
import { predictForest } from '../../forest/predict.ts'
import { seededRandom } from '../../random.ts'
import type { Volume } from '../../volume/volume.ts'
import { sampleProfiles, withinSlices, type Ruler } from '../../shape/profiles.ts'
import { diffuse, type Surface } from '../../shape/surface.ts'

/** A bone as it stands, and per vertex what the forest may know of the place: values from 0 to 1. */
export interface Standing {
  surface: Surface
  contexts: Float32Array[]
}

const CONTEXT_MM = 5
const SHARP_TAPS_MM = [-1.5, -0.5, 0, 0.5, 1.5]
const SOFT_TAPS_MM = [-5, -3, -1.5, 0, 1.5, 3, 5]
/** Log intensities span about 3, and are stored in bytes. */
const BYTES_PER_UNIT = 80
const TRAINING_ROWS = 12_000
/** Places this near the present surface are too uncertain to learn from. */
const UNCERTAIN_MM = 0.7

/**
 * Learns from the surfaces as they stand, which are mostly right, how inside differs from outside in this scan, and
 * gives per bone P(inside) at each place of `ruler` along each normal: NaN beyond the scan.
 */
export function insideProbabilities(
  compute: Compute,
  image: Volume,
  bones: readonly Standing[],
  ruler: Ruler,
): Float32Array[] {
  const featureCount = SHARP_TAPS_MM.length + SOFT_TAPS_MM.length + 9 + bones[0].contexts.length
  const total = bones.reduce((sum, { surface }) => sum + surface.areas.length * ruler.length, 0)
  const table = new Uint8ClampedArray(total * featureCount)
  const classes = new Uint8Array(total)
  const places: Int32Array[] = []
  let rowCount = 0
  const unsure = new Uint8Array(total)
  for (const bone of bones) {
    const rows = describe(image, bone, ruler, table.subarray(rowCount * featureCount))
    for (const place of rows) {
      const mm = ruler.firstMm + (place % ruler.length) * ruler.stepMm
      unsure[rowCount] = Number(Math.abs(mm) < UNCERTAIN_MM)
      classes[rowCount++] = Number(mm < 0)
    }
    places.push(rows)
  }
  return compute.scratch(() => {
    const values = compute.copy(Uint8Array, table.subarray(0, rowCount * featureCount))
    const random = seededRandom(1)
    const uses = (row: number): boolean => !unsure[row] && random() * rowCount < 4 * TRAINING_ROWS
    const options = { treeCount: 12, seed: 1, minLeaf: 20, maxDraws: TRAINING_ROWS, uses }
    const { trees } = growForest(compute, { values, featureCount }, classes.subarray(0, rowCount), 2, options)
    const votes = predictForest(compute, trees, { values, featureCount })
    let row = 0
    return bones.map(({ surface }, bone) => {
      const inside = new Float32Array(surface.areas.length * ruler.length).fill(NaN)
      for (const place of places[bone]) inside[place] = votes[2 * row++ + 1]
      return inside
    })
  })
}

/** Writes a row of features for each place that lies in the scan, and gives those places. */
function describe(image: Volume, { surface, contexts }: Standing, ruler: Ruler, table: Uint8ClampedArray): Int32Array {
  const { firstMm, stepMm, length } = ruler
  const margin = Math.round(CONTEXT_MM / stepMm)
  const width = length + 2 * margin
  const raw = sampleProfiles(image, withinSlices(image, surface), {
    firstMm: firstMm - margin * stepMm,
    stepMm,
    length: width,
  })
  const sharp = withEdgesRepeated(raw, width)
  const soft = diffuse(surface.triangles, sharp, 1)
  const rough = diffuse(
    surface.triangles,
    sharp.map((value, at) => Math.abs(value - soft[at])),
    1,
  )
  const [sharpTaps, softTaps] = [SHARP_TAPS_MM, SOFT_TAPS_MM].map((taps) => taps.map((mm) => Math.round(mm / stepMm)))
  const near = Math.round(1.5 / stepMm)
  const far = Math.round(4 / stepMm)
  const places = new Int32Array(surface.areas.length * length)
  let [count, out] = [0, 0]
  for (let v = 0; v < surface.areas.length; v++) {
    for (let s = 0, at = v * width + margin; s < length; s++, at++) {
      if (Number.isNaN(raw[at])) continue
      places[count++] = v * length + s
      for (let n = 0; n < sharpTaps.length; n++) table[out++] = 180 + BYTES_PER_UNIT * sharp[at + sharpTaps[n]]
      for (let n = 0; n < softTaps.length; n++) table[out++] = 180 + BYTES_PER_UNIT * soft[at + softTaps[n]]
      let darkestBefore = sharp[at]
      let darkestAfter = darkestBefore
      let brightestBefore = darkestBefore
      let brightestAfter = darkestBefore
      for (let step = 1; step <= far; step++) {
        if (sharp[at - step] < darkestBefore) darkestBefore = sharp[at - step]
        if (sharp[at + step] < darkestAfter) darkestAfter = sharp[at + step]
        if (sharp[at - step] > brightestBefore) brightestBefore = sharp[at - step]
        if (sharp[at + step] > brightestAfter) brightestAfter = sharp[at + step]
      }
      table[out++] = 128 + BYTES_PER_UNIT * (darkestBefore - darkestAfter)
      table[out++] = 2 * BYTES_PER_UNIT * (brightestBefore - darkestBefore)
      table[out++] = 2 * BYTES_PER_UNIT * (brightestAfter - darkestAfter)
      table[out++] = 2 * BYTES_PER_UNIT * (sharp[at] - darkestBefore)
      table[out++] = 2 * BYTES_PER_UNIT * (sharp[at] - darkestAfter)
      table[out++] = 128 + BYTES_PER_UNIT * (soft[at] - soft[at - far])
      table[out++] = 128 + BYTES_PER_UNIT * (soft[at + near] - soft[at - near])
      table[out++] = 8 * BYTES_PER_UNIT * rough[at]
      table[out++] = 8 * BYTES_PER_UNIT * rough[at - near]
      for (let n = 0; n < contexts.length; n++) table[out++] = 255 * contexts[n][v]
    }
  }
  return places.subarray(0, count)
}

/** Fills the NaNs of each row from the nearest sample that has a value, or with 0. */
function withEdgesRepeated(profiles: Float32Array, width: number): Float32Array {
  const filled = profiles.slice()
  for (let row = 0; row < filled.length; row += width) {
    for (let at = row + 1; at < row + width; at++) if (Number.isNaN(filled[at])) filled[at] = filled[at - 1]
    if (Number.isNaN(filled[row + width - 1])) filled[row + width - 1] = 0
    for (let at = row + width - 2; at >= row; at--) if (Number.isNaN(filled[at])) filled[at] = filled[at + 1]
  }
  return filled
}

/** Adds to the score of each place the log odds that all before it is inside, and all after it outside. */
export function addRegionScores(scores: Float32Array, inside: Float32Array, ruler: Ruler, weightPerMm: number): void {
  for (let row = 0; row < scores.length; row += ruler.length) {
    for (let at = row, sum = 0; at < row + ruler.length; at++) {
      const evidence = Number.isNaN(inside[at]) ? 0 : weightPerMm * ruler.stepMm * (2 * inside[at] - 1)
      scores[at] += sum + evidence / 2
      sum += evidence
    }
  }
}
