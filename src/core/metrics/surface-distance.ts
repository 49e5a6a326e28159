import type { Compute } from '../compute/compute.ts'
import { distanceMm } from '../filters/distance.ts'
import type { Box } from '../volume/box.ts'
import { quantile } from '../volume/statistics.ts'
import { add, dot, subtract } from '../volume/vector.ts'
import { indexOfOffset, strides, withVoxels, type Mask } from '../volume/volume.ts'
import { alignPair, regionsOf, type SurveyedMap } from './alignment.ts'
import type { Figures } from './definitions.ts'

/** The offsets of voxels with a face neighbour outside the mask, which has background all around it or is 2D. */
function boundaryOffsets(mask: Mask): Int32Array {
  const { voxels } = mask
  const [di, dj, dk] = strides(mask).map((stride, axis) => (mask.dimensions[axis] > 1 ? stride : 0))
  const offsets: number[] = []
  for (let at = 0; at < voxels.length; at++) {
    if (voxels[at] === 0) continue
    const inner =
      voxels[at - di] & voxels[at + di] & voxels[at - dj] & voxels[at + dj] & voxels[at - dk] & voxels[at + dk]
    if (inner === 0) offsets.push(at)
  }
  return Int32Array.from(offsets)
}

/** From each of the voxels `from` to the nearest of the voxels `to`, all given as offsets in `grid`. */
function distancesMm(compute: Compute, grid: Mask, from: Int32Array, to: Int32Array): Float32Array {
  return compute.scratch(() => {
    const targets = compute.allocate(Uint8Array, grid.voxels.length)
    for (const offset of to) targets[offset] = 1
    const { voxels } = distanceMm(compute, withVoxels(grid, targets))
    return Float32Array.from(from, (offset) => voxels[offset])
  })
}

export function surfaceFigures(compute: Compute, reference: Mask, test: Mask): Figures {
  const [a, b] = [boundaryOffsets(reference), boundaryOffsets(test)]
  if (a.length === 0 || b.length === 0) return { hausdorffMm: null, hd95Mm: null, assdMm: null }
  const directions = [distancesMm(compute, reference, a, b).sort(), distancesMm(compute, reference, b, a).sort()]
  const worse = (fraction: number): number => Math.max(...directions.map((sorted) => quantile(sorted, fraction)))
  let sumMm = 0
  for (const distances of directions) for (let n = 0; n < distances.length; n++) sumMm += distances[n]
  return { hausdorffMm: worse(1), hd95Mm: worse(0.95), assdMm: sumMm / (a.length + b.length) }
}

/**
 * From some voxels of one label of `map`, given as offsets in a box, to the boundary of `values` in `other`:
 * negative inside it. Nothing if `other` does not have them.
 */
export function signedDistancesMm(
  compute: Compute,
  map: SurveyedMap,
  { label, box, offsets }: { label: number; box: Box; offsets: Int32Array },
  other: SurveyedMap,
  values: number[],
): Float32Array | undefined {
  if (regionsOf(other, values).length === 0) return undefined
  const { test: target, box: common } = alignPair(map, other, { reference: [label], test: values })
  const boundary = boundaryOffsets(target)
  if (boundary.length === 0) return undefined
  const [dimensions, shift] = [subtract(box.end, box.start), subtract(box.start, common.start)]
  const from = offsets.map((offset) => dot(add(indexOfOffset({ dimensions }, offset), shift), strides(target)))
  return distancesMm(compute, target, from, boundary).map((mm, at) => (target.voxels[from[at]] ? -mm : mm))
}
