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
  const {
    voxels,
    dimensions: [nx, ny, nz],
  } = source
  const result = emptyLike(voxels, voxelCount(target))
  forEachRow(target, source, (start, end, x, y, z, dx, dy, dz) => {
    // Crops and flips keep rows whole, and those are copied at once.
    if ((Math.abs(Math.abs(dx) - 1) + Math.abs(dy) + Math.abs(dz)) * (end - start) < 1e-6) {
      const [j, k] = [Math.round(y), Math.round(z)]
      if (j < 0 || k < 0 || j >= ny || k >= nz) return
      const lowest = Math.round(x) - (dx < 0 ? end - start - 1 : 0)
      const [from, to] = [Math.max(0, lowest), Math.min(nx, lowest + end - start)]
      if (from < to)
        result.set(voxels.subarray(from + nx * (j + ny * k), to + nx * (j + ny * k)), start + from - lowest)
      if (dx < 0) result.subarray(start, end).reverse()
      return
    }
    for (let offset = start; offset < end; offset++, x += dx, y += dy, z += dz) {
      if (x < -0.5 || y < -0.5 || z < -0.5) continue
      const i = (x + 0.5) | 0
      const j = (y + 0.5) | 0
      const k = (z + 0.5) | 0
      if (x < nx && y < ny && z < nz && i < nx && j < ny && k < nz) result[offset] = voxels[i + nx * (j + ny * k)]
    }
  })
  return withVoxels(target, result)
}

/** For images. It does not smooth: blur first where the target is much coarser. */
export function resampleLinear(source: Volume, target: Grid, outside = 0): Volume<Float32Array> {
  if (sameGrid(source, target)) return withVoxels(target, new Float32Array(source.voxels))
  const result = new Float32Array(voxelCount(target))
  forEachRow(target, source, (start, end, x, y, z, dx, dy, dz) => {
    for (let offset = start; offset < end; offset++, x += dx, y += dy, z += dz) {
      result[offset] = sampleLinear(source, x, y, z, outside)
    }
  })
  return withVoxels(target, result)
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
  const a = voxels[near] + u * (voxels[near + di] - voxels[near])
  const b = voxels[near + dj] + u * (voxels[near + dj + di] - voxels[near + dj])
  const c = voxels[far] + u * (voxels[far + di] - voxels[far])
  const d = voxels[far + dj] + u * (voxels[far + dj + di] - voxels[far + dj])
  return (a + v * (b - a)) * (1 - w) + (c + v * (d - c)) * w
}

type RowVisitor = (
  start: number,
  end: number,
  x: number,
  y: number,
  z: number,
  dx: number,
  dy: number,
  dz: number,
) => void

/** Visits each row of `target` with its offsets, and its first voxel and step as indices of `source`. */
function forEachRow(target: Grid, source: Grid, visit: RowVisitor): void {
  const {
    axes: [a, b, c],
    origin,
  } = indexMap(target, source)
  const [nx, ny, nz] = target.dimensions
  for (let k = 0, start = 0; k < nz; k++) {
    for (let j = 0; j < ny; j++, start += nx) {
      const x = origin[0] + j * b[0] + k * c[0]
      const y = origin[1] + j * b[1] + k * c[1]
      const z = origin[2] + j * b[2] + k * c[2]
      visit(start, start + nx, x, y, z, a[0], a[1], a[2])
    }
  }
}
