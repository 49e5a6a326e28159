import { invert } from '../volume/affine.ts'
import { sampleLinear } from '../volume/resample.ts'
import { dot, normalise } from '../volume/vector.ts'
import { spacingMm, type Grid, type Volume } from '../volume/volume.ts'
import { pointAt, transformPoints, transformVectors } from './points.ts'
import type { OrientedPoints } from './surface.ts'

/** Evenly spaced places along a normal, negative inside the bone. */
export interface Ruler {
  firstMm: number
  stepMm: number
  length: number
}

export function rulerBetween(firstMm: number, lastMm: number, stepMm: number): Ruler {
  return { firstMm, stepMm, length: Math.round((lastMm - firstMm) / stepMm) + 1 }
}

/** A row of samples per point. `outside` stands for what lies beyond the volume. */
export function sampleProfiles(
  volume: Volume,
  placed: OrientedPoints,
  { firstMm, stepMm, length }: Ruler,
  outside = NaN,
): Float32Array {
  const toIndex = invert(volume.voxelToLps)
  const points = transformPoints(toIndex, placed.points)
  const normals = transformVectors(toIndex, placed.normals)
  const profiles = new Float32Array((points.length / 3) * length)
  for (let p = 0, sample = 0; p < points.length; p += 3) {
    for (let s = 0, mm = firstMm; s < length; s++, mm += stepMm) {
      const x = points[p] + mm * normals[p]
      const y = points[p + 1] + mm * normals[p + 1]
      const z = points[p + 2] + mm * normals[p + 2]
      profiles[sample++] = sampleLinear(volume, x, y, z, outside)
    }
  }
  return profiles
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

/** Slices this far apart are thick. */
export const THICK_MM = 2
/** A boundary smeared over this much has lost a third of its clarity. */
const CLEAR_BLUR_MM = 3
/** The squared length of a normal's part within the slice, below which a point would slide too far. */
const LEAST_IN_PLANE = 0.35

/**
 * Between thick slices, interpolation shows an oblique boundary twice. So each point slides along its tangent plane
 * into the nearest slice, and looks within it, along a vector whose part along the normal is still 1 mm. `clarity`
 * falls from 1 towards 0 as a point faces across the slices, where they blur its boundary.
 */
export function withinSlices(grid: Grid, placed: OrientedPoints): OrientedPoints & { clarity: Float32Array } {
  const spacing = spacingMm(grid)
  const thickest = Math.max(...spacing)
  const clarity = new Float32Array(placed.points.length / 3).fill(1)
  if (thickest < THICK_MM) return { ...placed, clarity }
  const axis = spacing.indexOf(thickest)
  const across = normalise(grid.voxelToLps.axes[axis])
  const indices = transformPoints(invert(grid.voxelToLps), placed.points)
  const [points, normals] = [placed.points.slice(), placed.normals.slice()]
  for (let v = 0; v < clarity.length; v++) {
    const facing = dot(pointAt(normals, v), across)
    const inPlane = 1 - facing * facing
    clarity[v] = 1 / Math.sqrt(1 + ((facing * thickest) / CLEAR_BLUR_MM) ** 2)
    if (inPlane < LEAST_IN_PLANE) continue
    const shiftMm = (Math.round(indices[3 * v + axis]) - indices[3 * v + axis]) * thickest
    for (let i = 0; i < 3; i++) {
      normals[3 * v + i] = (normals[3 * v + i] - facing * across[i]) / inPlane
      points[3 * v + i] += shiftMm * (across[i] - facing * normals[3 * v + i])
    }
  }
  return { points, normals, clarity }
}
