import { Bytes, Floats, Ints, floatAt, intAt, setFloat } from './include/memory.as'

/** The first pass: squared distances within each row of slice `block`, to voxels that are (or are not) set. */
export function distanceAlongRows(
  block: i32,
  mask: Bytes,
  towardsSet: i32,
  squared: Floats,
  nearest: Ints,
  keepNearest: i32,
  nx: i32,
  ny: i32,
  stepMm: f32,
): void {
  for (let row = block * ny * nx; row < (block + 1) * ny * nx; row += nx) {
    const end = row + nx
    let before = -1
    for (let from = row; from < end;) {
      let after = from
      while (after < end && i32(load<u8>(mask + after) !== 0) !== towardsSet) after++
      for (; from <= min(after, end - 1); from++) {
        const source = after === end || (before >= 0 && from - before <= after - from) ? before : after
        const mm = f32(from - source) * stepMm
        setFloat(squared, from, source < 0 ? Infinity : mm * mm)
        if (keepNearest) store<i32>(nearest + ((from as usize) << 2), source)
      }
      before = after
    }
  }
}

/**
 * A later pass: along each of a block's `lineCount` neighbouring lines, squared[p] = min_q squared[q] + (step (p - q))^2,
 * through the lower envelope of those parabolas (Felzenszwalb and Huttenlocher). `work` holds 4 `length` values a block.
 */
export function distanceAcrossRows(
  block: i32,
  squared: Floats,
  nearest: Ints,
  keepNearest: i32,
  work: Floats,
  lineCount: i32,
  blockStride: i32,
  length: i32,
  stride: i32,
  stepMm: f32,
): void {
  const apexes = work + ((block * length) as usize) * 16
  const heights = apexes + length * 4
  const starts = heights + length * 4
  const sources = starts + length * 4
  const halfCurvature: f32 = 0.5 / (stepMm * stepMm)
  for (let line = block * blockStride; line < block * blockStride + lineCount; line++) {
    let top = -1
    for (let q = 0; q < length; q++) {
      const height = floatAt(squared, line + q * stride)
      if (height === Infinity) continue
      let start: f32 = -Infinity
      for (; top >= 0; top--) {
        const apex = floatAt(apexes, top)
        start = ((height - floatAt(heights, top)) * halfCurvature) / (f32(q) - apex) + 0.5 * (f32(q) + apex)
        if (start > floatAt(starts, top)) break
      }
      top++
      setFloat(apexes, top, f32(q))
      setFloat(heights, top, height)
      setFloat(starts, top, start)
      if (keepNearest) store<i32>(sources + top * 4, intAt(nearest, line + q * stride))
    }
    if (top < 0) continue
    for (let p = length - 1; p >= 0; p--) {
      while (floatAt(starts, top) > f32(p)) top--
      const mm = (f32(p) - floatAt(apexes, top)) * stepMm
      setFloat(squared, line + p * stride, floatAt(heights, top) + mm * mm)
      if (keepNearest) store<i32>(nearest + (((line + p * stride) as usize) << 2), intAt(sources, top))
    }
  }
}

/** Takes the square roots in slice `block`. */
export function takeRoots(block: i32, values: Floats, sliceLength: i32): void {
  for (let offset = block * sliceLength; offset < (block + 1) * sliceLength; offset++) {
    setFloat(values, offset, sqrt(floatAt(values, offset)))
  }
}
