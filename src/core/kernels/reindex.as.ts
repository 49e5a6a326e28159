import { Bytes } from './include/memory.as'

/**
 * Copies slice `block` of a box of voxels, `width` bytes each. The starts and steps are in voxels, and a row of the box
 * is a run of the target.
 */
export function copyBox(
  block: i32,
  source: Bytes,
  sourceStart: i32,
  alongRow: i32,
  sourceRow: i32,
  sourceSlice: i32,
  target: Bytes,
  targetStart: i32,
  targetRow: i32,
  targetSlice: i32,
  length: i32,
  rows: i32,
  width: i32,
): void {
  const step = alongRow * width
  for (let row = 0; row < rows; row++) {
    let from = source + (sourceStart + row * sourceRow + block * sourceSlice) * width
    let to = target + (targetStart + row * targetRow + block * targetSlice) * width
    const end = to + length * width
    if (alongRow === 1) memory.copy(to, from, length * width)
    else if (width === 1) for (; to < end; to++, from += step) store<u8>(to, load<u8>(from))
    else if (width === 2) for (; to < end; to += 2, from += step) store<u16>(to, load<u16>(from))
    else for (; to < end; to += 4, from += step) store<u32>(to, load<u32>(from))
  }
}
