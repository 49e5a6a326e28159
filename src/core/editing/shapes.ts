import { connectedComponents } from '../filters/components.ts'
import { clamp } from '../numbers.ts'
import { invert, transformPoint, transformVector } from '../volume/affine.ts'
import { maskOfLabels, type LabelVoxels } from '../volume/labels.ts'
import { readSlice, sliceSteps, sliceToVoxel, type Plane } from '../volume/planes.ts'
import { add, dot, norm, perAxis, scale, subtract, type Axis, type Vec3 } from '../volume/vector.ts'
import { offsetAt, strides, type Grid, type Volume } from '../volume/volume.ts'

/** Calls `visit` with the offset of each of its voxels, perhaps more than once. Its points are fractional indices. */
export type Shape = (visit: (offset: number) => void) => void

/**
 * The voxels whose centres are within `radiusMm` of a line: a ball's track, or with `flatAlong` a disc's in one slice.
 * However fine the brush, it takes the voxels that the line passes through.
 */
export function brushShape(grid: Grid, from: Vec3, to: Vec3, radiusMm: number, flatAlong?: Axis): Shape {
  const toIndex = invert(grid.voxelToLps).axes
  const reach = perAxis((axis) => (axis === flatAlong ? 0 : radiusMm * norm(perAxis((world) => toIndex[world][axis]))))
  const first = perAxis((axis) => Math.max(0, Math.ceil(Math.min(from[axis], to[axis]) - reach[axis])))
  const last = perAxis((axis) =>
    Math.min(grid.dimensions[axis] - 1, Math.floor(Math.max(from[axis], to[axis]) + reach[axis])),
  )
  const path = subtract(to, from)
  const [px, py, pz] = transformVector(grid.voxelToLps, path)
  const lengthSquared = px * px + py * py + pz * pz || 1
  const [dx, dy, dz] = grid.voxelToLps.axes[0]

  return (visit) => {
    for (let k = first[2]; k <= last[2]; k++) {
      for (let j = first[1]; j <= last[1]; j++) {
        const row = dot(strides(grid), [0, j, k])
        let [x, y, z] = transformVector(grid.voxelToLps, subtract([first[0], j, k], from))
        for (let i = first[0]; i <= last[0]; i++, x += dx, y += dy, z += dz) {
          const t = clamp((x * px + y * py + z * pz) / lengthSquared, 0, 1)
          if ((x - t * px) ** 2 + (y - t * py) ** 2 + (z - t * pz) ** 2 <= radiusMm ** 2) visit(row + i)
        }
      }
    }
    const steps = Math.ceil(2 * norm(path)) || 1
    for (let step = 0; step <= steps; step++) {
      const offset = offsetAt(grid, add(from, scale(path, step / steps)))
      if (offset !== undefined) visit(offset)
    }
  }
}

/** The voxels of one slice whose centres are inside a polygon, by the even-odd rule. */
export function polygonShape(grid: Grid, { across, down, normal }: Plane, corners: readonly Vec3[]): Shape {
  const steps = strides(grid)
  return (visit) => {
    for (let row = 0; row < grid.dimensions[down]; row++) {
      const crossings = corners
        .flatMap((a, index) => {
          const b = corners[(index + 1) % corners.length]
          if (a[down] <= row === b[down] <= row) return []
          return a[across] + ((row - a[down]) / (b[down] - a[down])) * (b[across] - a[across])
        })
        .sort((a, b) => a - b)
      for (let pair = 0; pair < crossings.length; pair += 2) {
        const start = corners[0][normal] * steps[normal] + row * steps[down]
        const end = Math.min(grid.dimensions[across], crossings[pair + 1])
        for (let at = Math.max(0, Math.ceil(crossings[pair])); at < end; at++) visit(start + at * steps[across])
      }
    }
  }
}

/** The patch of one value around `seed` in its slice. It does not leak between voxels that touch at a corner. */
export function patchShape(map: Volume<LabelVoxels>, plane: Plane, seed: Vec3): Shape {
  return (visit) => {
    const slice = readSlice(map, plane, seed[plane.normal])
    const toVoxel = sliceToVoxel(plane, seed[plane.normal])
    const at = offsetAt(slice, transformPoint(invert(toVoxel), seed))
    if (at === undefined) return
    const { ids } = connectedComponents(maskOfLabels(slice, [slice.voxels[at]]))
    const [start, acrossStep, downStep] = sliceSteps(map, plane, seed[plane.normal])
    const [width, height] = slice.dimensions
    for (let row = 0; row < height; row++) {
      for (let column = 0; column < width; column++) {
        if (ids[column + width * row] === ids[at]) visit(start + column * acrossStep + row * downStep)
      }
    }
  }
}

/** The part of a shape where the image lies in a range. */
export function withinRange(shape: Shape, { voxels }: Volume, [low, high]: readonly [number, number]): Shape {
  return (visit) => shape((offset) => voxels[offset] >= low && voxels[offset] <= high && visit(offset))
}
