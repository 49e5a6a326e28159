// Several fits of one shape model, a block each. A fit has `count` points, and `modes` as many for each mode.
import { plus, scaled, times } from './include/arithmetic.as'
import { Doubles, Floats, floatAt } from './include/memory.as'
import {
  AFFINE_BYTES,
  dot,
  pointAt,
  setPoint,
  transformPoint,
  transformVector,
  xOf,
  yOf,
  zOf,
} from './include/space.as'

const POSE_LENGTH = 9

/** x = T(mean + sum_m b_m mode_m), and the mean shape's normals as T turns them. */
export function placeShapes(
  block: i32,
  mean: Floats,
  meanNormals: Floats,
  modes: Floats,
  count: i32,
  weights: Floats,
  modeCount: i32,
  toLps: Floats,
  points: Floats,
  normals: Floats,
): void {
  const affine = toLps + block * AFFINE_BYTES
  for (let v = 0; v < count; v++) {
    let point = pointAt(mean, v)
    for (let m = 0; m < modeCount; m++)
      point = plus(point, scaled(floatAt(weights, block * modeCount + m), pointAt(modes, m * count + v)))
    setPoint(points, block * count + v, transformPoint(affine, point))
    const normal = transformVector(affine, pointAt(meanNormals, v))
    setPoint(normals, block * count + v, scaled(1 / sqrt(max<f32>(1e-30, dot(normal, normal))), normal))
  }
}

function setDouble(array: Doubles, index: i32, value: f32): void {
  store<f64>(array + 8 * index, value)
}

/**
 * The lower triangle of sum_v w_v r_v r_v', where r_v is how far a unit of each parameter moves point v along its
 * normal, and last how far it is to move. `toPivot` maps LPS into the anchor's frame, about the bone's pivot.
 * A fit has `width` rows of that length in `sums`, and one in `rows`; `width` is even.
 */
export function sumNormalEquations(
  block: i32,
  points: Floats,
  normals: Floats,
  offsetsMm: Floats,
  precisions: Floats,
  count: i32,
  modes: Floats,
  modeCount: i32,
  toPivot: Floats,
  width: i32,
  rows: Doubles,
  sums: Doubles,
): void {
  const affine = toPivot + block * AFFINE_BYTES
  const row = rows + 8 * block * width
  const size = POSE_LENGTH + modeCount
  for (let v = 0, at = block * count; v < count; v++, at++) {
    if (!(floatAt(precisions, at) > 0)) continue
    const p = transformPoint(affine, pointAt(points, at))
    // The anchor may scale, and a normal mapped by its inverse then has length 1 / scale.
    const mapped = transformVector(affine, pointAt(normals, at))
    const n = scaled(1 / dot(mapped, mapped), mapped)
    setDouble(row, 0, xOf(n))
    setDouble(row, 1, yOf(n))
    setDouble(row, 2, zOf(n))
    setDouble(row, 3, yOf(p) * zOf(n) - zOf(p) * yOf(n))
    setDouble(row, 4, zOf(p) * xOf(n) - xOf(p) * zOf(n))
    setDouble(row, 5, xOf(p) * yOf(n) - yOf(p) * xOf(n))
    setDouble(row, 6, dot(p, n))
    setDouble(row, 7, xOf(times(p, n)))
    setDouble(row, 8, yOf(times(p, n)))
    for (let m = 0; m < modeCount; m++) setDouble(row, POSE_LENGTH + m, dot(pointAt(modes, m * count + v), n))
    setDouble(row, size, floatAt(offsetsMm, at))
    addOuterProduct(sums + 8 * block * width * width, width, floatAt(precisions, at), row, size + 1)
  }
}

function addOuterProduct(matrix: Doubles, width: i32, weight: f64, row: Doubles, length: i32): void {
  for (let i = 0; i < length; i++, matrix += 8 * width) {
    const factor = f64x2.splat(weight * load<f64>(row + 8 * i))
    for (let j = 0; j <= 8 * i; j += 16)
      v128.store(matrix + j, f64x2.add(v128.load(matrix + j), f64x2.mul(factor, v128.load(row + j))))
  }
}
