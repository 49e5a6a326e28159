import type { Compute } from '../compute/compute.ts'
import { sampleRows } from '../kernels/surface.wasm.ts'
import { indexOfLargest } from '../numbers.ts'
import { IDENTITY, invert } from '../volume/affine.ts'
import type { Vec3 } from '../volume/vector.ts'
import { spacingMm, type Grid, type Volume } from '../volume/volume.ts'
import { overPoints, packVectors, vectorsOf } from './kernel-calls.ts'
import { transformPoints } from './points.ts'
import { sharePoints, type OrientedPoints } from './surface.ts'

/** Slices this far apart are thick. */
export const THICK_MM = 2
const SAMPLES_PER_BLOCK = 16384

/** Evenly spaced places along a normal, negative inside the bone. */
export interface Ruler {
  firstMm: number
  stepMm: number
  length: number
}

export function rulerBetween(firstMm: number, lastMm: number, stepMm: number): Ruler {
  return { firstMm, stepMm, length: Math.round((lastMm - firstMm) / stepMm) + 1 }
}

export const AT_POINT = rulerBetween(0, 0, 1)

interface Sampling {
  /** Whether to look within the nearest of thick slices, instead of between them. */
  withinSlices?: boolean
  /** What lies beyond the volume; NaN by default. */
  outside?: number
}

/** What `kernels/include/rays.as.ts` needs to sample a volume along some normals. */
export function raysThrough(
  compute: Compute,
  volume: Volume,
  placed: OrientedPoints,
  { withinSlices }: Sampling = {},
): OrientedPoints & { voxels: Float32Array; frame: Float32Array } {
  const { dimensions, voxelToLps } = volume
  const spacing = spacingMm(volume)
  const axis = indexOfLargest(spacing)
  const thick = withinSlices && spacing[axis] >= THICK_MM
  const sliceSteps = [voxelToLps, IDENTITY].map(({ axes }): Vec3 => (thick ? axes[axis] : [0, 0, 0]))
  const frame = packVectors(compute, [...vectorsOf(invert(voxelToLps)), dimensions, ...sliceSteps])
  return { voxels: compute.share(Float32Array, volume.voxels), frame, ...sharePoints(compute, placed) }
}

/** A row of samples per point, and how clearly the slices show a boundary there, from 0 to 1. */
export function sampleProfiles(
  compute: Compute,
  volume: Volume,
  placed: OrientedPoints,
  ruler: Ruler,
  sampling: Sampling = {},
): { profiles: Float32Array; clarity: Float32Array } {
  const count = placed.points.length / 3
  const [profiles, clarity] = [ruler.length, 1].map((width) => compute.reserve(Float32Array, count * width))
  compute.scratch(() => {
    const rays = { ...raysThrough(compute, volume, placed, sampling), ...ruler, outside: sampling.outside ?? NaN }
    overPoints(compute, sampleRows, count, { ...rays, profiles, clarity }, Math.ceil(SAMPLES_PER_BLOCK / ruler.length))
  })
  return { profiles, clarity }
}

/** Whether each point lies within the volume's grid. */
export function pointsInside({ dimensions, voxelToLps }: Grid, lps: Float32Array): Uint8Array {
  const indices = transformPoints(invert(voxelToLps), lps)
  const inside = new Uint8Array(lps.length / 3).fill(1)
  for (let i = 0; i < indices.length; i++) {
    if (!(indices[i] >= -0.5 && indices[i] <= dimensions[i % 3] - 0.5)) inside[(i / 3) | 0] = 0
  }
  return inside
}
