import { connectedRuns } from '../filters/runs.ts'
import { clamp, indexOfLargest } from '../numbers.ts'
import { transformPoint } from '../volume/affine.ts'
import { maskAbove, voxelsForLabels, type Label, type LabelMap } from '../volume/labels.ts'
import { add, distance, scale, type Axis, type Vec3 } from '../volume/vector.ts'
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
    (runs) => 1000 * sizeOf(runs) * voxelVolumeMl(grid) > minVolumeMm3 - TOLERANCE_MM3,
  )
  const voxels = voxelsForLabels(labels, planes[0].length)
  for (const { start, end } of parts.flat()) {
    voxels.fill(labels[0].value, start, end)
    for (let offset = start; planes.length > 1 && offset < end; offset++) {
      let best = 0
      for (let k = 1; k < planes.length; k++) if (planes[k][offset] > planes[best][offset]) best = k
      voxels[offset] = labels[best].value
    }
  }
  const map = { ...withVoxels(grid, voxels), labels }
  return { map, lesions: parts.map((runs) => measure(map, runs)) }
}

/** Largest first. */
export function listLesions(map: LabelMap): Lesion[] {
  return partsAbove(map, 0).map((runs) => measure(map, runs))
}

/** The offsets from `start` up to `end`, which lie in one row. */
interface Run {
  start: number
  end: number
}

const sizeOf = (runs: readonly Run[]): number => runs.reduce((size, { start, end }) => size + end - start, 0)

/** The runs of each connected part, largest first. */
function partsAbove(volume: Volume, threshold: number): Run[][] {
  const { starts, ends, ids, sizes } = connectedRuns(maskAbove(volume, threshold), 'inside', true)
  const parts = sizes.slice(1).map((size) => ({ size, runs: [] as Run[] }))
  ids.forEach((id, run) => parts[id - 1].runs.push({ start: starts[run], end: ends[run] }))
  return parts.sort((a, b) => b.size - a.size).map(({ runs }) => runs)
}

function measure(map: LabelMap, runs: readonly Run[]): Lesion {
  const positionLps = middleOf(map, runs)
  const sides = spacingMm(map).filter((_, axis) => map.dimensions[axis] > 1)
  return {
    voxels: sizeOf(runs),
    volumeMl: sizeOf(runs) * voxelVolumeMl(map),
    diameterMm: farthestMm(outermost(map, runs), positionLps) + Math.min(...sides),
    positionLps,
    label: commonestLabel(map, runs),
  }
}

function commonestLabel({ voxels, labels }: LabelMap, runs: readonly Run[]): number {
  if (labels.length === 1) return labels[0].value
  const counts = labels.map(({ value }) => {
    let count = 0
    for (const { start, end } of runs)
      for (let offset = start; offset < end; offset++) if (voxels[offset] === value) count++
    return count
  })
  return labels[indexOfLargest(counts)].value
}

/** The voxel of the runs that is nearest to their centre of mass. */
function middleOf(grid: Grid, runs: readonly Run[]): Vec3 {
  const weighted = runs.map(({ start, end }) =>
    scale(add(indexOfOffset(grid, start), [(end - start - 1) / 2, 0, 0]), end - start),
  )
  const centre = scale(weighted.reduce(add), 1 / sizeOf(runs))
  const centreLps = transformPoint(grid.voxelToLps, centre)
  const candidates = runs.map(({ start, end }) =>
    pointOf(grid, clamp(start - (start % grid.dimensions[0]) + Math.round(centre[0]), start, end - 1)),
  )
  return candidates[indexOfLargest(candidates.map((point) => -distance(point, centreLps)))]
}

const pointOf = (grid: Grid, offset: number): Vec3 => transformPoint(grid.voxelToLps, indexOfOffset(grid, offset))

/** A voxel between two others along any axis is no corner of the convex hull, and so no end of a diameter. */
function outermost(map: LabelMap, runs: readonly Run[]): Vec3[] {
  const { voxels, dimensions } = map
  const steps = strides(map)
  const isBetween = (offset: number, axis: Axis): boolean => {
    if (!voxels[offset - steps[axis]] || !voxels[offset + steps[axis]]) return false
    const index = indexOfOffset(map, offset)[axis]
    return index > 0 && index < dimensions[axis] - 1
  }
  return runs
    .flatMap(({ start, end }) => [start, end - 1])
    .filter((offset) => !isBetween(offset, 1) && !isBetween(offset, 2))
    .map((offset) => pointOf(map, offset))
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
