import { compose, invert, scaling, type Affine } from './affine.ts'
import { perAxis, type Vec3 } from './vector.ts'
import {
  emptyLike,
  sameGrid,
  spacingMm,
  voxelCount,
  withVoxels,
  type Grid,
  type Volume,
  type Voxels,
} from './volume.ts'

/** From the voxel indices of one grid to those of another, through the patient's coordinates. */
export function indexMap(from: Grid, to: Grid): Affine {
  return compose(invert(to.voxelToLps), from.voxelToLps)
}

/** A grid over the same extent and along the same axes, whose spacing is as near `wantedMm` as fits. */
export function regrid(grid: Grid, wantedMm: Vec3): Grid {
  const spacing = spacingMm(grid)
  const dimensions = perAxis((axis) =>
    Math.max(1, Math.round((grid.dimensions[axis] * spacing[axis]) / wantedMm[axis])),
  )
  const steps = perAxis((axis) => grid.dimensions[axis] / dimensions[axis])
  return {
    dimensions,
    voxelToLps: compose(
      grid.voxelToLps,
      scaling(
        steps,
        perAxis((axis) => (steps[axis] - 1) / 2),
      ),
    ),
  }
}

/** For labels and masks. Zero outside the source; the source's own array if the grids are the same. */
export function resampleNearest<Values extends Voxels>(source: Volume<Values>, target: Grid): Volume<Values> {
  if (sameGrid(source, target)) return withVoxels(target, source.voxels)
  const { voxels } = source
  const [nx, ny, nz] = source.dimensions
  const result = emptyLike(voxels, voxelCount(target))
  const toSource = indexMap(target, source)
  const [length] = target.dimensions
  const [dx, dy, dz] = toSource.axes[0]
  // Crops and flips keep rows whole, and those are copied at once.
  const wholeRows = (Math.abs(Math.abs(dx) - 1) + Math.abs(dy) + Math.abs(dz)) * length < 1e-6
  const copyRow = (start: number, [x, y, z]: Vec3): void => {
    const [j, k] = [Math.round(y), Math.round(z)]
    if (j < 0 || k < 0 || j >= ny || k >= nz) return
    const lowest = Math.round(x) - (dx < 0 ? length - 1 : 0)
    const [from, to] = [Math.max(0, lowest), Math.min(nx, lowest + length)]
    if (from < to) result.set(voxels.subarray(from + nx * (j + ny * k), to + nx * (j + ny * k)), start + from - lowest)
    if (dx < 0) result.subarray(start, start + length).reverse()
  }
  const sampleRow = (start: number, [x, y, z]: Vec3): void => {
    for (let offset = start; offset < start + length; offset++, x += dx, y += dy, z += dz) {
      if (x < -0.5 || y < -0.5 || z < -0.5) continue
      const i = (x + 0.5) | 0
      const j = (y + 0.5) | 0
      const k = (z + 0.5) | 0
      if (x < nx && y < ny && z < nz && i < nx && j < ny && k < nz) result[offset] = voxels[i + nx * (j + ny * k)]
    }
  }
  const fillRow = wholeRows ? copyRow : sampleRow
  for (let row = 0; row < rowCount(target); row++) fillRow(row * length, rowStart(target, toSource, row))
  return withVoxels(target, result)
}

/** For images. It does not smooth: blur first where the target is much coarser. */
export function resampleLinear(source: Volume, target: Grid, outside = 0): Volume<Float32Array> {
  if (sameGrid(source, target)) return withVoxels(target, new Float32Array(source.voxels))
  const result = withVoxels(target, new Float32Array(voxelCount(target)))
  interpolateRows({ source, target: result, toSource: indexMap(target, source), outside }, 0, rowCount(target))
  return result
}

interface Interpolation {
  source: Volume
  target: Volume
  /** From the target's voxel indices to the source's. */
  toSource: Affine
  outside: number
}

/** Fills the target's rows from `first` up to `end`. */
export function interpolateRows(
  { source, target, toSource, outside }: Interpolation,
  first: number,
  end: number,
): void {
  const { voxels } = target
  const [length] = target.dimensions
  const [dx, dy, dz] = toSource.axes[0]
  for (let row = first; row < end; row++) {
    let [x, y, z] = rowStart(target, toSource, row)
    for (let offset = row * length; offset < (row + 1) * length; offset++, x += dx, y += dy, z += dz)
      voxels[offset] = sampleLinear(source, x, y, z, outside)
  }
}

export function rowCount({ dimensions }: Grid): number {
  return dimensions[1] * dimensions[2]
}

/** The first voxel of a row of `target`, as an index of the source. */
function rowStart(target: Grid, { axes, origin }: Affine, row: number): Vec3 {
  const j = row % target.dimensions[1]
  const k = (row - j) / target.dimensions[1]
  return [
    origin[0] + j * axes[1][0] + k * axes[2][0],
    origin[1] + j * axes[1][1] + k * axes[2][1],
    origin[2] + j * axes[1][2] + k * axes[2][2],
  ]
}

/** The value at a fractional index. Edge voxels reach half a voxel outwards, and beyond that it is `outside`. */
export function sampleLinear({ dimensions, voxels }: Volume, x: number, y: number, z: number, outside: number): number {
  const nx = dimensions[0]
  const ny = dimensions[1]
  const nz = dimensions[2]
  if (!(x >= -0.5 && y >= -0.5 && z >= -0.5 && x <= nx - 0.5 && y <= ny - 0.5 && z <= nz - 0.5)) return outside
  const i = x | 0
  const j = y | 0
  const k = z | 0
  const u = x > 0 ? x - i : 0
  const v = y > 0 ? y - j : 0
  const w = z > 0 ? z - k : 0
  const di = i < nx - 1 ? 1 : 0
  const dj = j < ny - 1 ? nx : 0
  const near = i + nx * (j + ny * k)
  const far = k < nz - 1 ? near + nx * ny : near
  return bilinear(voxels, near, di, dj, u, v) * (1 - w) + bilinear(voxels, far, di, dj, u, v) * w
}

/** Apart from `sampleLinear`, so that each is short enough to be inlined and their numbers are never boxed. */
function bilinear(voxels: Voxels, at: number, di: number, dj: number, u: number, v: number): number {
  const a = voxels[at] + u * (voxels[at + di] - voxels[at])
  const b = voxels[at + dj] + u * (voxels[at + dj + di] - voxels[at + dj])
  return a + v * (b - a)
}
