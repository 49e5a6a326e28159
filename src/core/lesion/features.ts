import type { Compute } from '../compute/compute.ts'
import type { FeatureTable } from '../forest/tree.ts'
import { withVoxels, type Volume } from '../volume/volume.ts'
import { DESCRIPTOR_COUNT, pointsOf } from './descriptors.ts'
import { buildPyramid, readLevel, sharePyramid, type Pyramid } from './pyramid.ts'
import { DEPTH_LEVEL, type PreparedScan } from './scan.ts'

/** Twelve neighbouring features: the descriptors of one image at one level. */
export interface FeatureGroup {
  /** A channel, the depth in the region, or the previous pass's probability of a lesion class. */
  source: 'channel' | 'depth' | 'probability'
  /** Which channel or lesion class, from 0. */
  index: number
  level: number
}

/** What a pass believes: the probability of each lesion class, on the grid of its level. */
export interface Belief {
  level: number
  planes: Volume<Float32Array>[]
}

/** Probabilities are stretched over the range in which bytes are fine. */
const PROBABILITY_GAIN = 4

export function groupsAt(source: FeatureGroup['source'], count: number, from: number, to: number): FeatureGroup[] {
  const levels = Array.from({ length: to - from + 1 }, (_, step) => from + step)
  return Array.from({ length: count }, (_, index) => levels.map((level) => ({ source, index, level }))).flat()
}

export const DEPTH_GROUP: FeatureGroup = { source: 'depth', index: 0, level: DEPTH_LEVEL }

/** Gives the function that measures `groups` at voxels of one level. Its tables come from `compute.allocate`. */
export function featureReader(
  compute: Compute,
  scan: PreparedScan,
  { level, groups }: { level: number; groups: readonly FeatureGroup[] },
  previous?: Belief,
): (offsets: Int32Array) => FeatureTable {
  const levels = groups.filter(({ source }) => source === 'probability').map((group) => group.level)
  const beliefs = (levels.length > 0 ? previous!.planes : []).map((plane) => {
    const voxels = compute.allocate(Float32Array, plane.voxels.length)
    for (let offset = 0; offset < voxels.length; offset++) voxels[offset] = PROBABILITY_GAIN * plane.voxels[offset]
    const span = [previous!.level, Math.min(...levels), Math.max(...levels)] as const
    return buildPyramid(compute, withVoxels(plane, voxels), scan, span)
  })
  const pyramids: Record<FeatureGroup['source'], Pyramid[]> = {
    channel: scan.channels.map((pyramid) => sharePyramid(compute, pyramid)),
    depth: scan.depth ? [sharePyramid(compute, scan.depth)] : [],
    probability: beliefs,
  }
  const featureCount = groups.length * DESCRIPTOR_COUNT
  return (offsets) => {
    const values = compute.allocate(Uint8Array, offsets.length * featureCount)
    compute.scratch(() => {
      const points = pointsOf(compute, scan.grids[level], offsets)
      groups.forEach((group, position) => {
        const columns = { rows: values.subarray(position * DESCRIPTOR_COUNT), stride: featureCount }
        readLevel(compute, pyramids[group.source][group.index], group.level, points, columns)
      })
    })
    return { values, featureCount }
  }
}
