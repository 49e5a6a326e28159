// Between volumes and the planes of a lattice.
import type { Compute } from '../compute/compute.ts'
import { resize, trianglesOf } from '../filters/resize.ts'
import * as kernels from '../kernels/lattice.wasm.ts'
import { sum } from '../numbers.ts'
import { voxelCount, withVoxels, type Grid, type Volume } from '../volume/volume.ts'
import { sliceCount, type Lattice } from './lattice.ts'

/** Plane `index` of several that lie end to end. */
export function planeAt({ planeLength }: Lattice, planes: Float32Array, index: number): Float32Array {
  return planes.subarray(index * planeLength, (index + 1) * planeLength)
}

/** A plane for each array of voxels on the lattice's grid, end to end. */
export function gather(compute: Compute, lattice: Lattice, sources: readonly ArrayLike<number>[]): Float32Array {
  const planes = compute.allocate(Float32Array, sources.length * lattice.planeLength)
  for (const [index, voxels] of sources.entries())
    gatherInto(compute, lattice, withVoxels(lattice.grid, voxels), planeAt(lattice, planes, index))
  return planes
}

/**
 * plane = factor source. The source may be on a coarser grid of the lattice's extent: its slices are interpolated last,
 * so it is never whole in memory.
 */
export function gatherInto(
  compute: Compute,
  lattice: Lattice,
  source: Volume<ArrayLike<number>>,
  plane: Float32Array,
  factor = 1,
): void {
  compute.scratch(() => {
    const floats = withVoxels(source, compute.share(Float32Array, source.voxels))
    const between = withSlicesOf(source, lattice.grid)
    const { voxels } = voxelCount(between) === voxelCount(source) ? floats : resize(compute, floats, between)
    const triangles = trianglesOf(compute, source.dimensions[2], sliceCount(lattice))
    triangles.weights.set(triangles.weights.map((weight) => factor * weight))
    compute.run(kernels.gather, sliceCount(lattice), { ...lattice.layout, ...triangles, voxels, plane })
  })
}

/** A plane as a volume, or that `resize`d to a coarser grid of the lattice's extent. */
export function scatter(
  compute: Compute,
  lattice: Lattice,
  plane: Float32Array,
  grid: Grid = lattice.grid,
  reach?: number,
): Volume<Float32Array> {
  const result = compute.reserve(Float32Array, voxelCount(grid))
  compute.scratch(() => {
    const between = withSlicesOf(grid, lattice.grid)
    const voxels = voxelCount(between) === result.length ? result : compute.reserve(Float32Array, voxelCount(between))
    const triangles = trianglesOf(compute, sliceCount(lattice), grid.dimensions[2], reach)
    compute.run(kernels.scatter, grid.dimensions[2], { ...lattice.layout, ...triangles, plane, voxels })
    if (voxels !== result) compute.write(result, resize(compute, withVoxels(between, voxels), grid, reach).voxels)
  })
  return withVoxels(grid, result)
}

/** The fine grid with as many slices as the coarse one. Only its dimensions are of use. */
function withSlicesOf(coarse: Grid, fine: Grid): Grid {
  return { ...fine, dimensions: [fine.dimensions[0], fine.dimensions[1], coarse.dimensions[2]] }
}

/** `values[k]` where plane k is the largest, and 0 outside the mask. */
export function scatterLargest(
  compute: Compute,
  lattice: Lattice,
  planes: Float32Array,
  values: readonly number[],
): Volume<Uint8Array> {
  const voxels = compute.allocate(Uint8Array, voxelCount(lattice.grid))
  compute.run(kernels.scatterLargest, sliceCount(lattice), {
    ...lattice.layout,
    planes,
    planeCount: values.length,
    planeLength: lattice.planeLength,
    values: compute.copy(Uint8Array, values),
    voxels,
  })
  return withVoxels(lattice.grid, voxels)
}

export function planeSums(compute: Compute, lattice: Lattice, planes: Float32Array): number[] {
  const { planeLength, layout } = lattice
  const [planeCount, slices] = [planes.length / planeLength, sliceCount(lattice)]
  const sums = compute.allocate(Float64Array, planeCount * slices)
  compute.run(kernels.addUp, slices, { ...layout, planes, planeCount, planeLength, sliceCount: slices, sums })
  return Array.from({ length: planeCount }, (_, k) => sum(sums.subarray(k * slices, (k + 1) * slices)))
}
