import type { Compute } from '../../compute/compute.ts'
import { agreeWithNeighbours } from '../../shape/smooth-choice.ts'
import { diffuse } from '../../shape/surface.ts'
import type { Band } from './band.ts'

const STEP_MM = 0.35
const LENGTH = 20
const EVEN_ODDS = 0.45
/** Per mm that neighbouring vertices differ, against a score of about 0.5 per mm of sure cartilage. */
const STEP_COST = 0.02
/** A layer thinner than this fades out. */
const FAINT_MM = 0.8
const RIM_MM = 0.25

/**
 * Cartilage lies on its bone with no gap, and its thickness varies smoothly, down to none. This finds the thickness
 * that best explains `shares`, the probability of each voxel of the band being this cartilage, and gives each voxel's
 * membership of that layer.
 */
export function layerOf(
  compute: Compute,
  { surface, vertices, distancesMm }: Band,
  shares: Float32Array,
): Float32Array {
  const count = surface.areas.length
  let [votes, voters]: Float32Array[] = [new Float32Array(count * LENGTH), new Float32Array(count * LENGTH)]
  for (let n = 0; n < vertices.length; n++) {
    const at = vertices[n] * LENGTH + Math.min(LENGTH - 2, Math.floor(distancesMm[n] / STEP_MM))
    votes[at] += shares[n] - EVEN_ODDS
    voters[at]++
  }
  ;[votes, voters] = [votes, voters].map((values) => diffuse(compute, surface.triangles, values, 1))
  // Place s stands for a thickness of s steps, and scores the evidence of all the steps beneath it. A step with no voxels
  // counts slightly against, so that the layer does not grow into what cannot be seen.
  const scores = compute.allocate(Float32Array, count * LENGTH)
  for (let row = 0; row < scores.length; row += LENGTH) {
    if (voters.subarray(row, row + LENGTH).every((value) => value === 0)) scores.fill(NaN, row, row + LENGTH)
    for (let at = row; at < row + LENGTH - 1; at++)
      scores[at + 1] = scores[at] + (STEP_MM * (votes[at] - 0.02)) / (voters[at] + 0.2)
  }
  agreeWithNeighbours(compute, [{ triangles: surface.triangles, scores }], STEP_COST * STEP_MM)
  const thicknessMm = surface.areas.map((_, v) => {
    const row = scores.subarray(v * LENGTH, (v + 1) * LENGTH)
    return Math.max(0, row.indexOf(Math.max(...row))) * STEP_MM
  })
  const smooth = diffuse(compute, surface.triangles, thicknessMm, 1)
  return distancesMm.map((mm, n) => {
    const thickness = smooth[vertices[n]]
    return Math.min(1, thickness / FAINT_MM) / (1 + Math.exp((mm - thickness) / RIM_MM))
  })
}
