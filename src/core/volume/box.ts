import { transformPoint } from './affine.ts'
import { perAxis, subtract, type Axis, type Vec3 } from './vector.ts'
import { emptyLike, spacingMm, voxelCount, withVoxels, type Grid, type Volume, type Voxels } from './volume.ts'

/** Voxel indices from `start` up to, but not including, `end`. */
export interface Box {
  readonly start: Vec3
  readonly end: Vec3
}

/** The smallest box around the voxels that are not zero, if there are any. */
export function boundingBox({ dimensions: [nx, ny, nz], voxels }: Volume): Box | undefined {
  let [i0, j0, k0, i1, j1, k1] = [nx, ny, nz, -1, -1, -1]
  for (let k = 0, row = 0; k < nz; k++) {
    for (let j = 0; j < ny; j++, row += nx) {
      let first = 0
      while (first < nx && voxels[row + first] === 0) first++
      if (first === nx) continue
      let last = nx - 1
      while (last > i1 && voxels[row + last] === 0) last--
      i0 = Math.min(i0, first)
      i1 = last
      j0 = Math.min(j0, j)
      j1 = Math.max(j1, j)
      k0 = Math.min(k0, k)
      k1 = k
    }
  }
  return k1 < 0 ? undefined : { start: [i0, j0, k0], end: [i1 + 1, j1 + 1, k1 + 1] }
}

/** The box with at least `marginMm` more on every side, as far as the grid goes. */
export function growBox({ start, end }: Box, grid: Grid, marginMm: number): Box {
  const margin = spacingMm(grid).map((stepMm) => Math.ceil(marginMm / stepMm))
  return {
    start: perAxis((axis) => Math.max(0, start[axis] - margin[axis])),
    end: perAxis((axis) => Math.min(grid.dimensions[axis], end[axis] + margin[axis])),
  }
}

export function enclose(boxes: readonly Box[]): Box {
  return {
    start: perAxis((axis) => Math.min(...boxes.map(({ start }) => start[axis]))),
    end: perAxis((axis) => Math.max(...boxes.map(({ end }) => end[axis]))),
  }
}

/** The box with `voxels(axis)` more on both sides, even past the grid. */
export function padBox({ start, end }: Box, voxels: (axis: Axis) => number): Box {
  return { start: perAxis((axis) => start[axis] - voxels(axis)), end: perAxis((axis) => end[axis] + voxels(axis)) }
}

export function gridOfBox({ voxelToLps }: Grid, { start, end }: Box): Grid {
  return {
    dimensions: subtract(end, start),
    voxelToLps: { axes: voxelToLps.axes, origin: transformPoint(voxelToLps, start) },
  }
}

/** A copy of the voxels in `box`. Where the box reaches past the volume they are zero. */
export function crop<Values extends Voxels>(volume: Volume<Values>, box: Box): Volume<Values> {
  const grid = gridOfBox(volume, box)
  const part = withVoxels(grid, emptyLike(volume.voxels, voxelCount(grid)))
  paste(volume, part, subtract([0, 0, 0], box.start))
  return part
}

/** Undoes `crop`: a volume on `grid` that is zero outside `box`. */
export function uncrop<Values extends Voxels>(part: Volume<Values>, box: Box, grid: Grid): Volume<Values> {
  const whole = withVoxels(grid, emptyLike(part.voxels, voxelCount(grid)))
  paste(part, whole, box.start)
  return whole
}

/** Copies what fits of `source` into `target`, with the source's first voxel at the index `at`. */
export function paste(source: Volume, target: Volume, at: Vec3): void {
  const [i0, j0, k0] = perAxis((axis) => Math.max(0, -at[axis]))
  const [i1, j1, k1] = perAxis((axis) => Math.min(source.dimensions[axis], target.dimensions[axis] - at[axis]))
  const [nx, ny] = source.dimensions
  const [mx, my] = target.dimensions
  if (i1 <= i0) return
  for (let k = k0; k < k1; k++) {
    for (let j = j0; j < j1; j++) {
      const row = nx * (j + ny * k)
      target.voxels.set(source.voxels.subarray(row + i0, row + i1), i0 + at[0] + mx * (j + at[1] + my * (k + at[2])))
    }
  }
}
