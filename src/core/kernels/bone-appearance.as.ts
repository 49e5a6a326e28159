// What a forest is told of each place along a bone's normals.
// A profile is `width` long: the ruler's places, with `margin` more at either end.
import { each, larger, minus, plus, scaled, smaller } from './include/arithmetic.as'
import { isPicked } from './include/picking.as'
import { Bytes, Floats, Ints, floatAt, intAt, setFloat, setLanes, vectorAt } from './include/memory.as'
import { averageAround } from './include/neighbours.as'
import { sampleAlong } from './include/rays.as'
import { pointAt, zOf } from './include/space.as'

/** Log intensities span about 3, and are stored in bytes. */
const BYTES_PER_UNIT: f32 = 80

/**
 * Fills `sharp`, where the scan ends from the last sample within it, and notes for each vertex the first place of the
 * ruler that is in the scan and how many are.
 */
export function sampleSharp(
  block: i32,
  voxels: Floats,
  frame: Floats,
  points: Floats,
  normals: Floats,
  firstMm: f32,
  stepMm: f32,
  margin: i32,
  width: i32,
  sharp: Floats,
  firstSeen: Bytes,
  seen: Bytes,
  count: i32,
  perBlock: i32,
): void {
  for (let v = block * perBlock; v < min(count, (block + 1) * perBlock); v++) {
    const row = sharp + 4 * v * width
    const startMm = firstMm - f32(margin) * stepMm
    sampleAlong(voxels, frame, pointAt(points, v), pointAt(normals, v), startMm, stepMm, width, NaN, row)
    let first = 0
    while (first < width && isNaN(floatAt(row, first))) first++
    let end = first
    while (end < width && !isNaN(floatAt(row, end))) end++
    for (let s = 0; s < first; s++) setFloat(row, s, first < width ? floatAt(row, first) : 0)
    for (let s = end; s < width; s++) setFloat(row, s, floatAt(row, end - 1))
    store<u8>(firstSeen + v, max(first, margin) - margin)
    store<u8>(seen + v, max(0, min(end, width - margin) - max(first, margin)))
  }
}

/** `soft` is the mean of `sharp` over a vertex and its neighbours, and `deviation` how far `sharp` is from that. */
export function soften(
  block: i32,
  starts: Ints,
  vertices: Ints,
  width: i32,
  sharp: Floats,
  soft: Floats,
  deviation: Floats,
  count: i32,
  perBlock: i32,
): void {
  for (let v = block * perBlock; v < min(count, (block + 1) * perBlock); v++) {
    averageAround(v, starts, vertices, sharp, width, soft + 4 * v * width)
    for (let at = v * width, end = at + width; at < end; at += 4)
      setLanes(deviation, at, f32x4.abs(minus(vectorAt(sharp, at), vectorAt(soft, at))), end - at)
  }
}

/**
 * Writes a row of `table` for each place in the scan; those of vertex v start at `firstRows[v]`. A row's class is 0
 * outside the surface and 1 inside for about one in `every` of the places beyond `uncertainMm`, and otherwise 2.
 * `roughs` has room for a profile per block.
 */
export function describe(
  block: i32,
  starts: Ints,
  vertices: Ints,
  firstMm: f32,
  stepMm: f32,
  margin: i32,
  width: i32,
  sharp: Floats,
  soft: Floats,
  deviation: Floats,
  roughs: Floats,
  mean: Floats,
  cartilageFrequency: Floats,
  firstSeen: Bytes,
  firstRows: Ints,
  table: Bytes,
  featureCount: i32,
  classes: Bytes,
  uncertainMm: f32,
  every: f64,
  count: i32,
  perBlock: i32,
): void {
  const rough = roughs + 4 * block * width
  for (let v = block * perBlock; v < min(count, (block + 1) * perBlock); v++) {
    const end = intAt(firstRows, v + 1)
    if (intAt(firstRows, v) < end) averageAround(v, starts, vertices, deviation, width, rough)
    for (let row = intAt(firstRows, v), s: i32 = load<u8>(firstSeen + v); row < end; row += 4, s += 4) {
      const out = table + row * featureCount
      const last = min(3, end - row - 1) * featureCount
      const at = 4 * (v * width + margin + s)
      const next = describeProfile(out, featureCount, last, sharp + at, soft + at, rough + 4 * (margin + s))
      write(next, featureCount, last, 0, 255, each(floatAt(cartilageFrequency, v)))
      write(next + 1, featureCount, last, 0, f32(255) / 120, each(abs(zOf(pointAt(mean, v)))))
    }
    for (let row = intAt(firstRows, v), s: i32 = load<u8>(firstSeen + v); row < end; row++, s++) {
      const mm = firstMm + f32(s) * stepMm
      store<u8>(classes + row, abs(mm) >= uncertainMm && isPicked(row, every) ? i32(mm < 0) : 2)
    }
  }
}

/** Writes 21 features of four neighbouring places, which are half a millimetre apart, and gives where the next goes. */
function describeProfile(out: Bytes, stride: i32, last: i32, sharp: Floats, soft: Floats, rough: Floats): Bytes {
  const unit = BYTES_PER_UNIT
  // Sharp at 0, 0.5 and 1.5 mm either way; soft at 0, 1.5, 3 and 5 mm.
  for (let tap = -2; tap <= 2; tap++) write(out++, stride, last, 180, unit, vectorAt(sharp, (tap * (abs(tap) + 1)) / 2))
  for (let tap = -3; tap <= 3; tap++) write(out++, stride, last, 180, unit, vectorAt(soft, (tap * 10) / 3))
  const here = vectorAt(sharp, 0)
  let darkestBefore = here
  let darkestAfter = here
  let brightestBefore = here
  let brightestAfter = here
  for (let step = 1; step <= 8; step++) {
    darkestBefore = smaller(darkestBefore, vectorAt(sharp, -step))
    darkestAfter = smaller(darkestAfter, vectorAt(sharp, step))
    brightestBefore = larger(brightestBefore, vectorAt(sharp, -step))
    brightestAfter = larger(brightestAfter, vectorAt(sharp, step))
  }
  write(out++, stride, last, 128, unit, minus(darkestBefore, darkestAfter))
  write(out++, stride, last, 0, 2 * unit, minus(brightestBefore, darkestBefore))
  write(out++, stride, last, 0, 2 * unit, minus(brightestAfter, darkestAfter))
  write(out++, stride, last, 0, 2 * unit, minus(here, darkestBefore))
  write(out++, stride, last, 0, 2 * unit, minus(here, darkestAfter))
  write(out++, stride, last, 128, unit, minus(vectorAt(soft, 0), vectorAt(soft, -8)))
  write(out++, stride, last, 128, unit, minus(vectorAt(soft, 3), vectorAt(soft, -3)))
  write(out++, stride, last, 0, 8 * unit, vectorAt(rough, 0))
  write(out++, stride, last, 0, 8 * unit, vectorAt(rough, -3))
  return out
}

/** Stores zero + gain value as a byte in four rows, `stride` apart. Lanes past the row at `last` are overwritten. */
function write(out: Bytes, stride: i32, last: i32, zero: f32, gain: f32, values: v128): void {
  // Adding 2^23 rounds to a whole number, and leaves that in the low bits.
  const bytes = plus(smaller(larger(plus(each(zero), scaled(gain, values)), each(0)), each(255)), each(8388608))
  v128.store8_lane(out + last, bytes, 12)
  v128.store8_lane(out + min(last, 2 * stride), bytes, 8)
  v128.store8_lane(out + min(last, stride), bytes, 4)
  v128.store8_lane(out, bytes, 0)
}
