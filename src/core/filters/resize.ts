import type { Compute } from '../compute/compute.ts'
import { resizeLines } from '../kernels/resize.wasm.ts'
import { clamp } from '../numbers.ts'
import { AXES } from '../volume/vector.ts'
import { strides, voxelCount, withVoxels, type Grid, type Volume } from '../volume/volume.ts'

const VOXELS_PER_BLOCK = 32768

/**
 * The volume on a grid of the same extent and axes, such as `regrid` gives. Enlarging interpolates linearly. Shrinking
 * averages under a triangle that reaches `reach` new voxels either way, so that fine detail does not alias.
 */
export function resize(compute: Compute, volume: Volume, grid: Grid, reach = 1): Volume<Float32Array> {
  const growth = (axis: number): number => grid.dimensions[axis] / volume.dimensions[axis]
  // The first axis is not vectorised, so it is resized while the volume is smallest.
  const order = growth(0) < 1 ? AXES.toReversed() : AXES
  const axes = order.filter((axis) => growth(axis) !== 1)
  if (axes.length === 0) return withVoxels(grid, compute.copy(Float32Array, volume.voxels))
  const result = compute.reserve(Float32Array, voxelCount(grid))
  compute.scratch(() => {
    const dimensions: [number, number, number] = [...volume.dimensions]
    let source = compute.share(Float32Array, volume.voxels)
    for (const axis of axes) {
      const [sourceLength, targetLength] = [dimensions[axis], grid.dimensions[axis]]
      dimensions[axis] = targetLength
      const target = axis === axes.at(-1) ? result : compute.reserve(Float32Array, voxelCount({ dimensions }))
      const inner = strides({ dimensions })[axis]
      const lines = { lineCount: target.length / inner, linesPerBlock: Math.ceil(VOXELS_PER_BLOCK / inner) }
      const triangles = trianglesOf(compute, sourceLength, targetLength, reach)
      const blocks = Math.ceil(lines.lineCount / lines.linesPerBlock)
      compute.run(resizeLines, blocks, { source, target, inner, sourceLength, targetLength, ...triangles, ...lines })
      source = target
    }
  })
  return withVoxels(grid, result)
}

/** For each new position, the old ones that it averages and their weights. Edge voxels are repeated outside. */
export function trianglesOf(
  compute: Compute,
  sourceLength: number,
  targetLength: number,
  reach = 1,
): { sources: Int32Array; weights: Float32Array; taps: number } {
  const ratio = sourceLength / targetLength
  const halfWidth = ratio > 1 ? reach * ratio : ratio < 1 ? 1 : 0.5
  const taps = Math.ceil(2 * halfWidth)
  const heightAt = (shift: number): number => Math.max(0, halfWidth - Math.abs(shift))
  const sources = compute.allocate(Int32Array, targetLength * taps)
  const weights = compute.allocate(Float32Array, targetLength * taps)
  for (let position = 0; position < targetLength; position++) {
    const centre = (position + 0.5) * ratio - 0.5
    const first = Math.floor(centre - halfWidth) + 1
    let total = 0
    for (let tap = 0; tap < taps; tap++) total += heightAt(first + tap - centre)
    for (let tap = 0; tap < taps; tap++) {
      sources[position * taps + tap] = clamp(first + tap, 0, sourceLength - 1)
      weights[position * taps + tap] = heightAt(first + tap - centre) / total
    }
  }
  return { sources, weights, taps }
}
