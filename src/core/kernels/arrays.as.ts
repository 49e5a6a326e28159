// Whole arrays, `perBlock` elements at a time. JavaScript fills and converts shared memory one element after another.
import { Bytes, Floats, floatAt, setFloat, setLanes, vectorAt } from './include/memory.as'

export function clear(block: i32, target: Bytes, length: u32, perBlock: u32): void {
  memory.fill(target + block * perBlock, 0, min(perBlock, length - block * perBlock))
}

export function duplicate(block: i32, source: Bytes, target: Bytes, length: u32, perBlock: u32): void {
  memory.copy(target + block * perBlock, source + block * perBlock, min(perBlock, length - block * perBlock))
}

/** From whole numbers of 1 or 2 bytes. */
export function toFloats(
  block: i32,
  source: Bytes,
  width: i32,
  signed: i32,
  target: Floats,
  length: i32,
  perBlock: i32,
): void {
  const unused = 32 - 8 * width
  for (let at = block * perBlock, end = min(length, at + perBlock); at < end; at += 4) {
    let whole = i32x4.extend_low_i16x8_u(width === 1 ? v128.load8x8_u(source + at) : v128.load64_zero(source + 2 * at))
    if (signed) whole = i32x4.shr_s(i32x4.shl(whole, unused), unused)
    setLanes(target, at, f32x4.convert_i32x4_s(whole), end - at)
  }
}

/** values = min(values, high) - low, or 0 where that is not above zero. */
export function clip(block: i32, values: Floats, low: f32, high: f32, length: i32, perBlock: i32): void {
  for (let at = block * perBlock, end = min(length, at + perBlock); at < end; at += 4) {
    const raised = f32x4.sub(f32x4.pmin(vectorAt(values, at), f32x4.splat(high)), f32x4.splat(low))
    setLanes(values, at, f32x4.pmax(f32x4.splat(0), raised), end - at)
  }
}

/** Moves each signed distance `mm` towards zero. */
export function shortenDistances(block: i32, values: Floats, mm: f32, length: i32, perBlock: i32): void {
  for (let at = block * perBlock, end = min(length, at + perBlock); at < end; at++)
    setFloat(values, at, floatAt(values, at) - copysign(mm, floatAt(values, at)))
}
