// The E-step works on a chunk of groups at a time, in short loops over strips of scratch memory that stay in the
// first-level cache. `bytes` is the used length of a strip; a chunk's part of a plane is laid out in the same way.
import { addProduct, sumOfLanes } from './lanes.as'
import { Floats, Ints, Shorts, intAt } from './memory.as'

export const CHUNK_GROUPS = 64
export const STRIP: usize = CHUNK_GROUPS * 16

export function fillStrip(target: usize, value: f32, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) v128.store(target + at, f32x4.splat(value))
}

/** target += factor source */
export function addScaled(target: usize, factor: f32, source: usize, bytes: usize): void {
  const factors = f32x4.splat(factor)
  for (let at: usize = 0; at < bytes; at += 16) {
    v128.store(target + at, addProduct(v128.load(target + at), factors, v128.load(source + at)))
  }
}

/** target = a b */
export function multiply(target: usize, a: usize, b: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) v128.store(target + at, f32x4.mul(v128.load(a + at), v128.load(b + at)))
}

/** The sum of a b. */
export function dotProduct(a: usize, b: usize, bytes: usize): f64 {
  let sum = f32x4.splat(0)
  for (let at: usize = 0; at < bytes; at += 16) sum = addProduct(sum, v128.load(a + at), v128.load(b + at))
  return sumOfLanes(sum)
}

export function addTo(sums: usize, index: i32, value: f64): void {
  store<f64>(sums + index * 8, load<f64>(sums + index * 8) + value)
}

/** Adds two strips to a slice's cells (see em/bias-cells.ts), each of which holds a pair of sums. */
export function addToCells(
  cells: Floats,
  first: usize,
  second: usize,
  places: Shorts,
  columnCells: Ints,
  rowCells: Ints,
  bytes: usize,
): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    const cell =
      cells + 8 * (intAt(columnCells, load<u16>(places + at / 4)) + intAt(rowCells, load<u16>(places + at / 4, 2)))
    const a = v128.load(first + at)
    const b = v128.load(second + at)
    const pairs = f32x4.add(v128.shuffle<f32>(a, b, 0, 4, 1, 5), v128.shuffle<f32>(a, b, 2, 6, 3, 7))
    const pair = f32x4.add(pairs, v128.shuffle<f32>(pairs, pairs, 2, 3, 2, 3))
    v128.store64_lane(cell, f32x4.add(v128.load64_zero(cell), pair), 0)
  }
}
