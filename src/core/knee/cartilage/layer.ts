import type { Compute } from '../../compute/compute.ts'
import { blendWithLayer, castVotes, pickThicknesses, scoreThicknesses } from '../../kernels/cartilage.wasm.ts'
import { overPoints } from '../../shape/kernel-calls.ts'
import { agreeWithNeighbours } from '../../shape/smooth-choice.ts'
import { diffuse } from '../../shape/surface.ts'
import { overVoxels } from '../../shape/voxel-list.ts'
import type { Band } from './band.ts'

const STEPS = { stepMm: 0.35, length: 20 }
/** Per mm that neighbouring vertices differ, against a score of about 0.5 per mm of sure cartilage. */
const STEP_COST = 0.02

/**
 * Cartilage lies on its bone with no gap, and its thickness varies smoothly, down to none. This finds the thickness
 * that best explains each band's `shares`, the probability of each voxel being its cartilage, and draws them towards
 * that layer, in place.
 */
export function drawTowardsLayers(compute: Compute, bands: readonly Band[], shares: readonly Float32Array[]): void {
  compute.scratch(() => {
    const voxels = bands.map(({ vertices, distancesMm }, b) => ({ vertices, distancesMm, shares: shares[b] }))
    const scored = bands.map(({ surface: { triangles, areas }, offsets }, b) => {
      const votes = compute.allocate(Float32Array, 2 * areas.length * STEPS.length)
      compute.run(castVotes, 1, { ...voxels[b], count: offsets.length, ...STEPS, tallies: votes })
      const scores = compute.reserve(Float32Array, areas.length * STEPS.length)
      overPoints(compute, scoreThicknesses, areas.length, {
        tallies: diffuse(compute, triangles, votes, 2),
        ...STEPS,
        scores,
      })
      return { triangles, scores }
    })
    agreeWithNeighbours(compute, scored, STEP_COST * STEPS.stepMm)
    for (const [b, { triangles, scores }] of scored.entries()) {
      const picked = compute.reserve(Float32Array, scores.length / STEPS.length)
      overPoints(compute, pickThicknesses, picked.length, { scores, ...STEPS, thicknessMm: picked })
      const thicknessMm = diffuse(compute, triangles, picked, 1)
      overVoxels(compute, blendWithLayer, shares[b].length, { ...voxels[b], thicknessMm })
    }
  })
}
