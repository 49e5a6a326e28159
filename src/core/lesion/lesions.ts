import { connectedComponents } from '../filters/components.ts'
import { transformPoint } from '../volume/affine.ts'
import { maskAbove, voxelsForLabels, type Label, type LabelMap } from '../volume/labels.ts'
import { AXES, distance, type Vec3 } from '../volume/vector.ts'
import {
  indexOfOffset,
  spacingMm,
  strides,
  voxelVolumeMl,
  withVoxels,
  type Grid,
  type Volume,
} from '../volume/volume.ts'
import { totalOf } from './pass.ts'

/** Voxels of any lesion class that touch, if only at a corner. */
export interface Lesion {
  voxels: number
  volumeMl: number
  /** Between the centres of its two farthest voxels, plus the shortest side of a voxel. */
  diameterMm: number
  /** Its voxel that is nearest to its centre of mass. */
  positionLps: Vec3
  /** Its commonest label. */
  label: number
}

/** Keeps a lesion of exactly the least volume from falling either way by rounding. */
const TOLERANCE_MM3 = 1e-3

/** Lesion where the classes' probabilities add up to more than `threshold`, with the label of the likeliest. */
export function findLesions(
  probabilities: readonly Volume<Float32Array>[],
  labels: Label[],
  { threshold, minVolumeMm3 }: { threshold: number; minVolumeMm3: number },
): { map: LabelMap; lesions: Lesion[] } {
  const grid = probabilities[0]
  const planes = probabilities.map(({ voxels }) => voxels)
  const parts = partsAbove(withVoxels(grid, totalOf(planes)), threshold).filter(
    ({ length }) => 1000 * length * voxelVolumeMl(grid) > minVolumeMm3 - TOLERANCE_MM3,
  )
  const voxels = voxelsForLabels(labels, planes[0].length)
  for (const offsets of parts) {
    for (let n = 0; n < offsets.length; n++) {
      const offset = offsets[n]
      let best = 0
      for (let k = 1; k < planes.length; k++) if (planes[k][offset] > planes[best][offset]) best = k
      voxels[offset] = labels[best].value
    }
  }
  const map = { ...withVoxels(grid, voxels), labels }
  return { map, lesions: parts.map((offsets) => measure(map, offsets)) }
}

/** Largest first. */
export function listLesions(map: LabelMap): Lesion[] {
  return partsAbove(map, 0).map((offsets) => measure(map, offsets))
}

/** The offsets in each connected part, largest first. */
function partsAbove(volume: Volume, threshold: number): number[][] {
  const { ids, sizes } = connectedComponents(maskAbove(volume, threshold), true)
  const parts = sizes.slice(1).map((): number[] => [])
  for (let offset = 0; offset < ids.length; offset++) if (ids[offset] !== 0) parts[ids[offset] - 1].push(offset)
  return parts.sort((a, b) => b.length - a.length)
}

function measure(map: LabelMap, offsets: readonly number[]): Lesion {
  const positionLps = pointOf(map, middleOf(map, offsets))
  const sides = spacingMm(map).filter((_, axis) => map.dimensions[axis] > 1)
  const counts = map.labels.map(({ value }) => {
    let count = 0
    for (let n = 0; n < offsets.length; n++) if (map.voxels[offsets[n]] === value) count++
    return count
  })
  return {
    voxels: offsets.length,
    volumeMl: offsets.length * voxelVolumeMl(map),
    diameterMm: farthestMm(outermost(map, offsets), positionLps) + Math.min(...sides),
    positionLps,
    label: map.labels[counts.indexOf(Math.max(...counts))].value,
  }
}

/** The one of `offsets` that is nearest to their centre of mass. */
function middleOf(grid: Grid, offsets: readonly number[]): number {
  const squaredMm = new Float32Array(offsets.length)
  for (const axis of AXES) {
    const [step, length, sideMm] = [strides(grid)[axis], grid.dimensions[axis], spacingMm(grid)[axis]]
    if (length > 1) addSquaredDeviations(squaredMm, offsets, step, length, sideMm)
  }
  let best = 0
  for (let n = 1; n < offsets.length; n++) if (squaredMm[n] < squaredMm[best]) best = n
  return offsets[best]
}

function addSquaredDeviations(
  sums: Float32Array,
  offsets: readonly number[],
  step: number,
  length: number,
  sideMm: number,
): void {
  let mean = 0
  for (let n = 0; n < offsets.length; n++) mean += (((offsets[n] / step) | 0) % length) / offsets.length
  for (let n = 0; n < offsets.length; n++) sums[n] += (sideMm * ((((offsets[n] / step) | 0) % length) - mean)) ** 2
}

const pointOf = (grid: Grid, offset: number): Vec3 => transformPoint(grid.voxelToLps, indexOfOffset(grid, offset))

/** A voxel between two others along any axis is no corner of the convex hull, and so no end of a diameter. */
function outermost(map: LabelMap, offsets: readonly number[]): Vec3[] {
  const { voxels, dimensions } = map
  const steps = strides(map)
  const isBetween = (offset: number): boolean =>
    AXES.some((axis) => {
      if (!voxels[offset - steps[axis]] || !voxels[offset + steps[axis]]) return false
      const index = Math.floor(offset / steps[axis]) % dimensions[axis]
      return index > 0 && index < dimensions[axis] - 1
    })
  return offsets.filter((offset) => !isBetween(offset)).map((offset) => pointOf(map, offset))
}

/** The largest distance between points. Two are at most the sum of their distances from `centre` apart. */
function farthestMm(points: readonly Vec3[], centre: Vec3): number {
  const sorted = points.map((point) => ({ point, reach: distance(point, centre) })).sort((a, b) => b.reach - a.reach)
  let longest = 0
  for (let a = 0; a < sorted.length; a++) {
    for (let b = a + 1; b < sorted.length && sorted[a].reach + sorted[b].reach > longest; b++) {
      longest = Math.max(longest, distance(sorted[a].point, sorted[b].point))
    }
  }
  return longest
}
