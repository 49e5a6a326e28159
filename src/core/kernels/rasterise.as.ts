import { Bytes, Floats, Ints, floatAt, intAt } from './include/memory.as'

/** Keep rows from passing exactly through a vertex or an edge, where they would be counted twice. */
const NUDGE_Y = 0.000137
const NUDGE_Z = 0.000271

function coordinate(points: Floats, triangles: Ints, corner: i32, axis: i32): f64 {
  return floatAt(points, 3 * intAt(triangles, corner) + axis)
}

/**
 * Writes `value` where a closed surface winds around the voxels of `slicesPerBlock` slices. `points` are in voxel
 * indices. `turns` is zeros, and is left so: per voxel, by how much the winding changes just before it.
 */
export function fillSlices(
  block: i32,
  points: Floats,
  triangles: Ints,
  cornerCount: i32,
  nx: i32,
  ny: i32,
  nz: i32,
  slicesPerBlock: i32,
  turns: Bytes,
  value: i32,
  voxels: Bytes,
): void {
  const firstSlice = block * slicesPerBlock
  const endSlice = min(nz, firstSlice + slicesPerBlock)
  for (let t = 0; t < cornerCount; t += 3) {
    const az = coordinate(points, triangles, t, 2) - NUDGE_Z
    const bz = coordinate(points, triangles, t + 1, 2) - NUDGE_Z
    const cz = coordinate(points, triangles, t + 2, 2) - NUDGE_Z
    for (let k = max<f64>(firstSlice, ceil(min(az, min(bz, cz)))); k < endSlice && k <= max(az, max(bz, cz)); k++) {
      const ay = coordinate(points, triangles, t, 1) - NUDGE_Y
      const by = coordinate(points, triangles, t + 1, 1) - NUDGE_Y
      const cy = coordinate(points, triangles, t + 2, 1) - NUDGE_Y
      for (let j = max<f64>(0, ceil(min(ay, min(by, cy)))); j < ny && j <= max(ay, max(by, cy)); j++) {
        // The areas that weigh the corners, where the row meets the triangle's plane.
        const u = (by - j) * (cz - k) - (bz - k) * (cy - j)
        const v = (cy - j) * (az - k) - (cz - k) * (ay - j)
        const w = (ay - j) * (bz - k) - (az - k) * (by - j)
        if (!(u * v > 0 && u * w > 0)) continue
        const x =
          u * coordinate(points, triangles, t, 0) +
          v * coordinate(points, triangles, t + 1, 0) +
          w * coordinate(points, triangles, t + 2, 0)
        const i = max<f64>(0, ceil(x / (u + v + w)))
        const turn = turns + usize(i + nx * (j + ny * k))
        if (i < nx) store<i8>(turn, load<i8>(turn) + (u > 0 ? 1 : -1))
      }
    }
  }
  for (let row = firstSlice * ny * nx; row < endSlice * ny * nx; row += nx) {
    for (let at = row, winding = 0; at < row + nx; at++) {
      while (winding === 0 && at + 8 < row + nx && load<u64>(turns + at) === 0) at += 8
      winding += load<i8>(turns + at)
      store<i8>(turns + at, 0)
      if (winding !== 0) store<u8>(voxels + at, value)
    }
  }
}
