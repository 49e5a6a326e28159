// How the voxels around a primary structure relate to it.
import { minus, plus, scaled } from './include/arithmetic.as'
import { isPicked } from './include/picking.as'
import { Floats, Ints, floatAt, intAt, setFloat, setInt } from './include/memory.as'
import { dot, indexOfOffset, pointAt, squaredDistance, transformPoint, xOf, yOf, zOf } from './include/space.as'

/**
 * Counts the voxels of slice `block` whose value is above 0 and below `limit`, or about one in `every` of them, and
 * lists them from the slice's own start in `found`.
 */
export function listBelow(
  block: i32,
  values: Floats,
  sliceLength: i32,
  limit: f32,
  every: f64,
  found: Ints,
  counts: Ints,
): void {
  let count = 0
  for (let at = block * sliceLength; at < (block + 1) * sliceLength; at++) {
    const value = floatAt(values, at)
    if (value > 0 && value < limit && isPicked(at, every)) setInt(found, block * sliceLength + count++, at)
  }
  setInt(counts, block, count)
}

/** For the voxels at `offsets`, starts from the vertex in the nearest cell that has one, and walks on while that helps. */
export function findNearestVertices(
  block: i32,
  offsets: Ints,
  nx: i32,
  ny: i32,
  toLps: Floats,
  toCells: Floats,
  cellsAcross: i32,
  cellsDown: i32,
  nearestCells: Ints,
  vertexIn: Ints,
  points: Floats,
  starts: Ints,
  vertices: Ints,
  nearestOfVoxel: Ints,
  count: i32,
  perBlock: i32,
): void {
  for (let n = block * perBlock; n < min(count, (block + 1) * perBlock); n++) {
    const centre = transformPoint(toLps, indexOfOffset(intAt(offsets, n), nx, ny))
    const index = f32x4.nearest(transformPoint(toCells, centre))
    const cell = intAt(nearestCells, i32(xOf(index)) + cellsAcross * (i32(yOf(index)) + cellsDown * i32(zOf(index))))
    let best = cell < 0 ? 0 : intAt(vertexIn, cell)
    let least = squaredDistance(centre, pointAt(points, best))
    for (let v = -1; v !== best;) {
      v = best
      for (let edge = intAt(starts, v); edge < intAt(starts, v + 1); edge++) {
        const square = squaredDistance(centre, pointAt(points, intAt(vertices, edge)))
        if (!(square < least)) continue
        least = square
        best = intAt(vertices, edge)
      }
    }
    setInt(nearestOfVoxel, n, best)
  }
}

/**
 * Writes eight planes of `count`: distance, normal (3), curvature and position (3). `toModel` takes voxel indices into
 * the model's frame, where `points` and `normals` are too.
 */
export function describeVoxels(
  block: i32,
  offsets: Ints,
  vertices: Ints,
  nx: i32,
  ny: i32,
  toModel: Floats,
  distancesMm: Floats,
  halfVoxelMm: f32,
  thickSliceMm: f32,
  points: Floats,
  normals: Floats,
  curvatures: Floats,
  positions: Floats,
  planes: Floats,
  count: i32,
  perBlock: i32,
): void {
  for (let n = block * perBlock; n < min(count, (block + 1) * perBlock); n++) {
    const v = intAt(vertices, n)
    const normal = pointAt(normals, v)
    const step = minus(transformPoint(toModel, indexOfOffset(intAt(offsets, n), nx, ny)), pointAt(points, v))
    const height = dot(step, normal)
    let distance = floatAt(distancesMm, intAt(offsets, n)) - halfVoxelMm
    // A voxel in the slice next to the structure's last is a whole slice from it by centres, yet may touch it. What
    // lies in the nearer part of such a voxel is commonly labelled, so it counts as nearer than its centre.
    if (distance > 0.85 * thickSliceMm) distance = min(distance, max<f32>(0, height - thickSliceMm / 6))
    setFloat(planes, n, distance)
    setInPlanes(planes, count + n, count, normal)
    setFloat(planes, 4 * count + n, floatAt(curvatures, v))
    // The foot of the voxel on the vertex's tangent plane, which varies smoothly from one vertex to the next.
    setInPlanes(planes, 5 * count + n, count, plus(pointAt(positions, v), minus(step, scaled(height, normal))))
  }
}

function setInPlanes(planes: Floats, at: i32, planeLength: i32, point: v128): void {
  setFloat(planes, at, xOf(point))
  setFloat(planes, at + planeLength, yOf(point))
  setFloat(planes, at + 2 * planeLength, zOf(point))
}
