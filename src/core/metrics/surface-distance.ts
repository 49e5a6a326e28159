import type { Compute } from '../compute/compute.ts'
import { listBoundary, nearestTargets, spreadCloseness } from '../kernels/surface-distance.wasm.ts'
import type { Box } from '../volume/box.ts'
import { perpendicularGrid } from '../volume/covering.ts'
import { indexMap } from '../volume/resample.ts'
import { quantile } from '../volume/statistics.ts'
import { add, dot, subtract } from '../volume/vector.ts'
import { indexOfOffset, spacingMm, strides, type Grid, type Mask } from '../volume/volume.ts'
import { alignPair, regionsOf, type SurveyedMap } from './alignment.ts'
import type { Figures } from './definitions.ts'

const TILE = 8
const COLUMNS_PER_BLOCK = 4096
const SEARCH_BLOCKS = 8

/** The offsets of voxels with a face neighbour outside the mask, which has background all around it or is 2D. */
function boundaryOffsets(compute: Compute, mask: Mask): Int32Array {
  const [di, dj, dk] = strides(mask).map((stride, axis) => (mask.dimensions[axis] > 1 ? stride : 0))
  return compute.scratch(() => {
    const count = compute.allocate(Int32Array, 1)
    const voxels = { mask: compute.share(Uint8Array, mask.voxels), length: mask.voxels.length, di, dj, dk, count }
    compute.run(listBoundary, 1, { ...voxels, offsets: count, capacity: 0 })
    const offsets = compute.allocate(Int32Array, count[0])
    compute.run(listBoundary, 1, { ...voxels, offsets, capacity: offsets.length })
    return offsets.slice()
  })
}

/**
 * From each of the voxels `from`, in storage order, to the nearest of the voxels `to`. Boundaries are a small part of
 * a volume, so this is several times as fast as a distance map.
 */
function distancesMm(compute: Compute, grid: Grid, from: Int32Array, to: Int32Array): Float32Array {
  const upright = perpendicularGrid(grid)
  const [dx, dy, dz] = spacingMm(upright)
  const [nx, ny, nz] = grid.dimensions
  const [width, height] = upright.dimensions.map((length) => TILE * Math.ceil(length / TILE))
  const { axes, origin } = indexMap(grid, upright)
  const rowShifts = Int32Array.from({ length: ny * nz }, (_, row) => {
    const [j, k] = [row % ny, Math.floor(row / ny)]
    const along = (axis: number): number => Math.round(origin[axis] + j * axes[1][axis] + k * axes[2][axis])
    return along(0) + width * (along(1) + height * k) - row * nx
  })
  const padded = (offset: number): number => offset + rowShifts[(offset / nx) | 0]
  return compute.scratch(() => {
    const sliceLength = width * height
    const closeness = compute.allocate(Uint16Array, sliceLength * nz)
    for (let n = 0; n < to.length; n++) closeness[padded(to[n])] = 0xffff
    compute.run(spreadCloseness, Math.ceil(sliceLength / COLUMNS_PER_BLOCK), {
      closeness,
      sliceLength,
      nz,
      columns: COLUMNS_PER_BLOCK,
    })
    const queries = compute.allocate(Int32Array, from.length)
    for (let n = 0; n < from.length; n++) queries[n] = padded(from[n])
    const distances = compute.allocate(Float32Array, from.length)
    const blocks = Math.min(nz, SEARCH_BLOCKS)
    compute.run(nearestTargets, blocks, {
      closeness,
      width,
      height,
      dx,
      dy,
      dz,
      queries,
      queryCount: from.length,
      queriesPerBlock: Math.ceil(from.length / blocks),
      work: compute.allocate(Float32Array, blocks * (65 * (height / TILE) + 1) * (width / TILE)),
      distances,
    })
    return distances.slice()
  })
}

export function surfaceFigures(compute: Compute, reference: Mask, test: Mask): Figures {
  const [a, b] = [boundaryOffsets(compute, reference), boundaryOffsets(compute, test)]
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
  const boundary = boundaryOffsets(compute, target)
  if (boundary.length === 0) return undefined
  const [dimensions, shift] = [subtract(box.end, box.start), subtract(box.start, common.start)]
  const from = offsets.map((offset) => dot(add(indexOfOffset({ dimensions }, offset), shift), strides(target)))
  const sorted = from.toSorted()
  const distanceAt = new Map(Array.from(distancesMm(compute, target, sorted, boundary), (mm, n) => [sorted[n], mm]))
  return Float32Array.from(from, (offset) => (target.voxels[offset] ? -1 : 1) * distanceAt.get(offset)!)
}
