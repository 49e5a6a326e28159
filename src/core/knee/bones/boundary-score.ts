import type { Compute } from '../../compute/compute.ts'
import { findLevels, scoreRows } from '../../kernels/bone-boundary.wasm.ts'
import { blocksFor, overPoints } from '../../shape/kernel-calls.ts'
import { raysThrough, type Ruler } from '../../shape/profiles.ts'
import type { OrientedPoints } from '../../shape/surface.ts'
import type { Volume } from '../../volume/volume.ts'

/** How marrow looks in this scan, in the working image's logarithmic units. */
export interface Marrow {
  level: number
  /** Well above the muscle and tendons around it, as without fat suppression. */
  bright: boolean
  /** The joint space is brighter. It is not beside bright marrow, or where a long echo time darkens the cartilage. */
  brighterJoint: boolean
}

const INSIDE_MM = 5
const OUTSIDE_MM = 3
/** Wider than a working image's range. */
const HISTOGRAM = { lowest: -2.5, highest: 2.5, binCount: 1024 }

/** For each of several knees, a quantile of the intensities along the normals of its `chosen` points. */
export function levelsAlong(
  compute: Compute,
  image: Volume,
  placed: OrientedPoints,
  chosen: Uint8Array,
  ruler: Ruler,
  fraction = 0.5,
): Float32Array {
  const kneeCount = placed.points.length / 3 / chosen.length
  const levels = compute.reserve(Float32Array, kneeCount)
  const work = compute.allocate(Float32Array, kneeCount * (HISTOGRAM.binCount + ruler.length))
  const points = { ...raysThrough(compute, image, placed), chosen: compute.shared(chosen), perKnee: chosen.length }
  compute.run(findLevels, kneeCount, { ...points, ...ruler, fraction, ...HISTOGRAM, work, levels })
  return levels
}

/**
 * Per point, how much each place along its normal looks like the bone's boundary: NaN beyond the scan, and scaled by the
 * point's `clarity` in thick slices. The points are those of as many knees as there are `marrows`.
 */
export function scoreBoundaries(
  compute: Compute,
  image: Volume,
  placed: OrientedPoints,
  ruler: Ruler,
  marrows: readonly Marrow[],
): { scores: Float32Array; clarity: Float32Array } {
  const count = placed.points.length / 3
  const [before, after] = [INSIDE_MM, OUTSIDE_MM].map((mm) => Math.round(mm / ruler.stepMm))
  const [scores, clarity] = [ruler.length, 1].map((width) => compute.reserve(Float32Array, count * width))
  overPoints(compute, scoreRows, count, {
    ...raysThrough(compute, image, placed, { withinSlices: true }),
    ...ruler,
    before,
    after,
    perKnee: count / marrows.length,
    marrowLevels: compute.copy(
      Float32Array,
      marrows.map(({ level }) => level),
    ),
    brightMarrow: compute.copy(
      Uint8Array,
      marrows.map(({ bright }) => Number(bright)),
    ),
    profiles: compute.reserve(Float32Array, 2 * blocksFor(count) * (before + ruler.length + after)),
    scores,
    clarity,
  })
  return { scores, clarity }
}
