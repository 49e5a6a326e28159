import { Bytes, Floats, floatAt, setFloat } from './include/memory.as'

/** 1 where labels of `width` bytes have `value`. */
export function markLabel(
  block: i32,
  labels: Bytes,
  width: i32,
  value: i32,
  mask: Bytes,
  length: i32,
  perBlock: i32,
): void {
  for (let at = block * perBlock, end = min(length, at + perBlock); at < end; at++)
    store<u8>(mask + at, i32(width === 1 ? load<u8>(labels + at) : load<u16>(labels + 2 * at)) === value)
}

/** Moves each signed distance `mm` towards zero. */
export function shortenDistances(block: i32, values: Floats, mm: f32, length: i32, perBlock: i32): void {
  for (let at = block * perBlock, end = min(length, at + perBlock); at < end; at++)
    setFloat(values, at, floatAt(values, at) - copysign(mm, floatAt(values, at)))
}
