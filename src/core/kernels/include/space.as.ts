// Points and directions, as the first three lanes of a vector whose last is 0. An affine is its axes, then its origin.
import { minus, plus, scaled, times } from './arithmetic.as'
import { Floats, setLanes, vectorAt } from './memory.as'

export const AFFINE_BYTES = 64

export function xOf(point: v128): f32 {
  return f32x4.extract_lane(point, 0)
}

export function yOf(point: v128): f32 {
  return f32x4.extract_lane(point, 1)
}

export function zOf(point: v128): f32 {
  return f32x4.extract_lane(point, 2)
}

/** From a list of x, y, z triples. */
export function pointAt(points: Floats, index: i32): v128 {
  return f32x4.replace_lane(vectorAt(points, 3 * index), 3, 0)
}

export function setPoint(points: Floats, index: i32, point: v128): void {
  setLanes(points, 3 * index, point, 3)
}

export function dot(a: v128, b: v128): f32 {
  const products = times(a, b)
  return xOf(products) + yOf(products) + zOf(products)
}

export function squaredDistance(a: v128, b: v128): f32 {
  return dot(minus(a, b), minus(a, b))
}

export function transformVector(affine: Floats, vector: v128): v128 {
  const inPlane = plus(scaled(xOf(vector), vectorAt(affine, 0)), scaled(yOf(vector), vectorAt(affine, 4)))
  return plus(inPlane, scaled(zOf(vector), vectorAt(affine, 8)))
}

export function transformPoint(affine: Floats, point: v128): v128 {
  return plus(transformVector(affine, point), vectorAt(affine, 12))
}

/** The index (i, j, k) of the voxel at `offset`. */
export function indexOfOffset(offset: i32, nx: i32, ny: i32): v128 {
  const row = offset / nx
  const slice = row / ny
  return f32x4(f32(offset - row * nx), f32(row - slice * ny), f32(slice), 0)
}
