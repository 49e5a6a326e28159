// Sampling a volume along normals. `raysThrough` in `shape/profiles.ts` lays out the `frame`: the affine from LPS to voxel
// indices, and then these vectors.
import { countingFrom, each, larger, minus, plus, scaled, smaller, times } from './arithmetic.as'
import { Floats, setLanes, vectorAt } from './memory.as'
import { dot, transformPoint, transformVector, xOf, yOf, zOf } from './space.as'

const DIMENSIONS = 16
/** From one thick slice to the next, in LPS and in indices. Zeros where slices are to be interpolated. */
const SLICE_STEP_MM = 20
const SLICE_STEP = 24

/** A boundary smeared over this much has lost a third of its clarity. */
const CLEAR_BLUR_MM: f32 = 3
/** The squared length of a normal's part within the slice, below which a point would slide too far. */
const LEAST_IN_PLANE: f32 = 0.35

/** Falls from 1 towards 0 as a point faces across thick slices, where they blur its boundary. */
export function clarityOf(frame: Floats, normal: v128): f32 {
  const blur = dot(normal, vectorAt(frame, SLICE_STEP_MM)) / CLEAR_BLUR_MM
  return 1 / sqrt<f32>(1 + blur * blur)
}

/**
 * Writes `length` samples to `row`. Between thick slices, interpolation shows an oblique boundary twice. So the point
 * slides along its tangent plane into the nearest slice, and looks within it, along a vector whose part along the
 * normal is still 1 mm.
 */
export function sampleAlong(
  voxels: Floats,
  frame: Floats,
  point: v128,
  normal: v128,
  firstMm: f32,
  stepMm: f32,
  length: i32,
  outside: f32,
  row: Floats,
): void {
  const across = vectorAt(frame, SLICE_STEP_MM)
  const facing = dot(normal, across)
  const within = minus(normal, scaled(facing / dot(across, across), across))
  // Without thick slices, `within` is NaN.
  if (dot(within, within) >= LEAST_IN_PLANE) {
    const slice = dot(transformPoint(frame, point), vectorAt(frame, SLICE_STEP))
    normal = scaled(1 / dot(within, within), within)
    point = plus(point, scaled(nearest(slice) - slice, minus(across, scaled(facing, normal))))
  }
  const origin = transformPoint(frame, point)
  const direction = transformVector(frame, normal)
  for (let s = 0; s < length; s += 4) {
    const mm = plus(each(firstMm), scaled(stepMm, countingFrom(s)))
    const x = plus(each(xOf(origin)), scaled(xOf(direction), mm))
    const y = plus(each(yOf(origin)), scaled(yOf(direction), mm))
    const z = plus(each(zOf(origin)), scaled(zOf(direction), mm))
    setLanes(row, s, trilinear(voxels, vectorAt(frame, DIMENSIONS), x, y, z, outside), length - s)
  }
}

/** The values at four fractional indices. Edge voxels reach half a voxel outwards. */
function trilinear(voxels: Floats, dimensions: v128, x: v128, y: v128, z: v128, outside: f32): v128 {
  const nx = f32x4.shuffle(dimensions, dimensions, 0, 0, 0, 0)
  const ny = f32x4.shuffle(dimensions, dimensions, 1, 1, 1, 1)
  const nz = f32x4.shuffle(dimensions, dimensions, 2, 2, 2, 2)
  const inside = v128.and(isWithin(x, nx), v128.and(isWithin(y, ny), isWithin(z, nz)))
  if (!v128.any_true(inside)) return each(outside)
  const i = cellOf(x, nx)
  const j = cellOf(y, ny)
  const k = cellOf(z, nz)
  const offsets = i32x4.add(whole(i), i32x4.mul(whole(nx), i32x4.add(whole(j), i32x4.mul(whole(ny), whole(k)))))
  const corners = i32x4.add(i32x4.splat(voxels as i32), i32x4.shl(offsets, 2))
  const rowBytes = 4 * i32x4.extract_lane(whole(nx), 0)
  const nextRow = yOf(dimensions) > 1 ? rowBytes : 0
  const nextSlice = zOf(dimensions) > 1 ? rowBytes * i32x4.extract_lane(whole(ny), 0) : 0
  const u = shareOf(x, i, nx)
  const v = shareOf(y, j, ny)
  const near = between(alongRows(corners, 0, u), alongRows(corners, nextRow, u), v)
  const far = between(alongRows(corners, nextSlice, u), alongRows(corners, nextSlice + nextRow, u), v)
  return v128.bitselect(between(near, far, shareOf(z, k, nz)), each(outside), inside)
}

function isWithin(index: v128, length: v128): v128 {
  return v128.and(f32x4.ge(index, each(-0.5)), f32x4.le(index, minus(length, each(0.5))))
}

/** The first of the two voxels around an index. */
function cellOf(index: v128, length: v128): v128 {
  return larger(each(0), smaller(minus(length, each(2)), f32x4.floor(index)))
}

/** The share of the second. */
function shareOf(index: v128, cell: v128, length: v128): v128 {
  return larger(each(0), minus(smaller(minus(length, each(1)), index), cell))
}

/** Whole numbers as integers: adding 2^23 leaves them in the low bits. */
function whole(values: v128): v128 {
  return v128.xor(plus(values, each(8388608)), each(8388608))
}

function between(a: v128, b: v128, share: v128): v128 {
  return plus(a, times(share, minus(b, a)))
}

/** Between the voxel at each of four addresses, plus `shift`, and the next. */
function alongRows(addresses: v128, shift: i32, share: v128): v128 {
  const a = v128.load64_zero(i32x4.extract_lane(addresses, 0) + shift)
  const c = v128.load64_zero(i32x4.extract_lane(addresses, 2) + shift)
  const ab = v128.load64_lane(i32x4.extract_lane(addresses, 1) + shift, a, 1)
  const cd = v128.load64_lane(i32x4.extract_lane(addresses, 3) + shift, c, 1)
  return between(f32x4.shuffle(ab, cd, 0, 2, 4, 6), f32x4.shuffle(ab, cd, 1, 3, 5, 7), share)
}
