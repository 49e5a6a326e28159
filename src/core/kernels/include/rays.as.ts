// Sampling a volume along normals. `raysThrough` in `shape/profiles.ts` lays out the `frame`: the affine from LPS to voxel
// indices, and then these vectors.
import { each, larger, minus, plus, scaled, smaller } from './arithmetic.as'
import { Floats, setFloat, vectorAt } from './memory.as'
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
  const dimensions = vectorAt(frame, DIMENSIONS)
  const nx = i32(xOf(dimensions))
  const ny = i32(yOf(dimensions))
  const rowBytes = ny > 1 ? 4 * nx : 0
  const sliceBytes = zOf(dimensions) > 1 ? 4 * nx * ny : 0
  const lastVoxel = larger(minus(dimensions, each(1)), each(0))
  const lastCell = larger(minus(dimensions, each(2)), each(0))
  for (let s = 0; s < length; s++) {
    const wanted = plus(origin, scaled(firstMm + f32(s) * stepMm, direction))
    // Edge voxels reach half a voxel outwards.
    const at = smaller(larger(wanted, each(0)), lastVoxel)
    if (!i32x4.all_true(f32x4.le(f32x4.abs(minus(wanted, at)), each(0.5)))) {
      setFloat(row, s, outside)
      continue
    }
    const cell = smaller(f32x4.floor(at), lastCell)
    const corner = voxels + ((i32(xOf(cell)) + nx * (i32(yOf(cell)) + ny * i32(zOf(cell)))) as usize) * 4
    setFloat(row, s, trilinear(corner, rowBytes, sliceBytes, minus(at, cell)))
  }
}

function trilinear(corner: usize, rowBytes: i32, sliceBytes: i32, shares: v128): f32 {
  const near = v128.load64_lane(corner + rowBytes, v128.load64_zero(corner), 1)
  const far = v128.load64_lane(corner + sliceBytes + rowBytes, v128.load64_zero(corner + sliceBytes), 1)
  const square = plus(near, scaled(zOf(shares), minus(far, near)))
  const line = plus(square, scaled(yOf(shares), minus(f32x4.shuffle(square, square, 2, 3, 2, 3), square)))
  return xOf(line) + xOf(shares) * (yOf(line) - xOf(line))
}
