// Twelve bytes that describe an image around a voxel (see lesion/descriptors.ts).
import { addProduct } from './include/lanes.as'
import { Bytes, Floats, Ints, intAt } from './include/memory.as'

function clamp(index: v128, length: i32): v128 {
  return i32x4.max_s(i32x4.splat(0), i32x4.min_s(index, i32x4.splat(length - 1)))
}

/** Four voxels, with the edge repeated outside. */
function voxelsAt(image: Floats, i: v128, j: v128, k: v128, nx: i32, ny: i32, nz: i32): v128 {
  const row = i32x4.add(clamp(j, ny), i32x4.mul(i32x4.splat(ny), clamp(k, nz)))
  const at = i32x4.add(
    i32x4.splat(image as i32),
    i32x4.shl(i32x4.add(clamp(i, nx), i32x4.mul(i32x4.splat(nx), row)), 2),
  )
  let values = v128.load32_zero(i32x4.extract_lane(at, 0))
  values = v128.load32_lane(i32x4.extract_lane(at, 1), values, 1)
  values = v128.load32_lane(i32x4.extract_lane(at, 2), values, 2)
  return v128.load32_lane(i32x4.extract_lane(at, 3), values, 3)
}

/** 128 + 127 x / (|x| + 2): fine steps near 0, and no value out of range. */
function compand(x: v128): v128 {
  const ratio = f32x4.div(x, f32x4.add(f32x4.abs(x), f32x4.splat(2)))
  // Adding 2^23 rounds to a whole number, and leaves that in the low bits.
  return v128.and(addProduct(f32x4.splat(8388736), ratio, f32x4.splat(127)), i32x4.splat(255))
}

/** Writes four descriptors of each of the first `count` of four voxels. */
function storeFour(row: Bytes, stride: i32, count: i32, a: v128, b: v128, c: v128, d: v128): void {
  const low = v128.or(compand(a), i32x4.shl(compand(b), 8))
  const packed = v128.or(low, v128.or(i32x4.shl(compand(c), 16), i32x4.shl(compand(d), 24)))
  v128.store32_lane(row, packed, 0)
  if (count > 1) v128.store32_lane(row + stride, packed, 1)
  if (count > 2) v128.store32_lane(row + 2 * stride, packed, 2)
  if (count > 3) v128.store32_lane(row + 3 * stride, packed, 3)
}

/**
 * Describes the listed voxels. `directions` are (di, dj, dk), each looked along both ways. The two `probes` are
 * (sign, di, dj, dk), and compare the voxel with the one at (sign i + di, j + dj, k + dk).
 */
export function describeVoxels(
  block: i32,
  image: Floats,
  nx: i32,
  ny: i32,
  nz: i32,
  is: Ints,
  js: Ints,
  ks: Ints,
  count: i32,
  perBlock: i32,
  directions: Ints,
  directionCount: i32,
  probes: Ints,
  rows: Bytes,
  stride: i32,
): void {
  for (let n = block * perBlock; n < min(count, (block + 1) * perBlock); n += 4) {
    const i = v128.load(is + n * 4)
    const j = v128.load(js + n * 4)
    const k = v128.load(ks + n * 4)
    const centre = voxelsAt(image, i, j, k, nx, ny, nz)
    let sum = f32x4.splat(0)
    let slopes = sum
    let squares = sum
    let mostCurved = f32x4.splat(-Infinity)
    let valley = mostCurved
    let brightest = mostCurved
    let leastCurved = f32x4.splat(Infinity)
    let ridge = leastCurved
    let darkest = leastCurved
    for (let step = directions; step < directions + directionCount * 12; step += 12) {
      const di = v128.load32_splat(step)
      const dj = v128.load32_splat(step, 4)
      const dk = v128.load32_splat(step, 8)
      const a = f32x4.sub(voxelsAt(image, i32x4.add(i, di), i32x4.add(j, dj), i32x4.add(k, dk), nx, ny, nz), centre)
      const b = f32x4.sub(voxelsAt(image, i32x4.sub(i, di), i32x4.sub(j, dj), i32x4.sub(k, dk), nx, ny, nz), centre)
      const curvature = f32x4.add(a, b)
      const low = f32x4.pmin(a, b)
      const high = f32x4.pmax(a, b)
      sum = f32x4.add(sum, curvature)
      slopes = addProduct(slopes, f32x4.sub(a, b), f32x4.sub(a, b))
      squares = addProduct(addProduct(squares, a, a), b, b)
      mostCurved = f32x4.pmax(mostCurved, curvature)
      leastCurved = f32x4.pmin(leastCurved, curvature)
      valley = f32x4.pmax(valley, low)
      ridge = f32x4.pmin(ridge, high)
      brightest = f32x4.pmax(brightest, high)
      darkest = f32x4.pmin(darkest, low)
    }
    const share = f32x4.splat(1 / f32(directionCount))
    const gradient = f32x4.sqrt(f32x4.mul(slopes, share))
    const roughness = f32x4.sqrt(f32x4.mul(squares, share))
    const first = f32x4.sub(centre, probe(image, probes, i, j, k, nx, ny, nz))
    const second = f32x4.sub(centre, probe(image, probes + 16, i, j, k, nx, ny, nz))
    const row = rows + (n as usize) * stride
    storeFour(row, stride, count - n, centre, f32x4.mul(sum, share), mostCurved, leastCurved)
    storeFour(row + 4, stride, count - n, valley, ridge, brightest, darkest)
    storeFour(row + 8, stride, count - n, gradient, roughness, first, second)
  }
}

function probe(image: Floats, map: Ints, i: v128, j: v128, k: v128, nx: i32, ny: i32, nz: i32): v128 {
  const across = i32x4.add(i32x4.mul(i, v128.load32_splat(map)), v128.load32_splat(map, 4))
  return voxelsAt(
    image,
    across,
    i32x4.add(j, v128.load32_splat(map, 8)),
    i32x4.add(k, v128.load32_splat(map, 12)),
    nx,
    ny,
    nz,
  )
}

/** a + t (b - a) in eight lanes, with t out of 2^15. */
function blend(a: v128, b: v128, t: v128): v128 {
  return i16x8.add(a, i16x8.q15mulr_sat_s(i16x8.sub(b, a), t))
}

function blendRow(at: usize, di: i32, u: v128): v128 {
  return blend(v128.load8x8_u(at), v128.load8x8_u(at + di), u)
}

function blendCube(at: usize, di: i32, dj: i32, dk: i32, u: v128, v: v128, w: v128): v128 {
  const near = blend(blendRow(at, di, u), blendRow(at + dj, di, u), v)
  return dk === 0 ? near : blend(near, blend(blendRow(at + dk, di, u), blendRow(at + dk + dj, di, u), v), w)
}

/**
 * Interpolates a coarser grid's descriptors at the listed voxels. For each index along each axis, `along` holds the
 * byte offset of the coarse voxel below, the bytes to the next one, and the share of that one out of 2^15.
 */
export function interpolateDescriptors(
  block: i32,
  field: Bytes,
  alongI: Ints,
  alongJ: Ints,
  alongK: Ints,
  is: Ints,
  js: Ints,
  ks: Ints,
  count: i32,
  perBlock: i32,
  rows: Bytes,
  stride: i32,
): void {
  for (let n = block * perBlock; n < min(count, (block + 1) * perBlock); n++) {
    const x = alongI + intAt(is, n) * 12
    const y = alongJ + intAt(js, n) * 12
    const z = alongK + intAt(ks, n) * 12
    const at = field + intAt(x, 0) + intAt(y, 0) + intAt(z, 0)
    const u = v128.load16_splat(x, 8)
    const v = v128.load16_splat(y, 8)
    const w = v128.load16_splat(z, 8)
    const low = blendCube(at, intAt(x, 1), intAt(y, 1), intAt(z, 1), u, v, w)
    const high = blendCube(at + 8, intAt(x, 1), intAt(y, 1), intAt(z, 1), u, v, w)
    const bytes = i8x16.narrow_i16x8_u(low, high)
    v128.store64_lane(rows + (n as usize) * stride, bytes, 0)
    v128.store32_lane(rows + (n as usize) * stride + 8, bytes, 2)
  }
}
