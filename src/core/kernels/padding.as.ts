import { Bytes, Ints, floatAt, intAt, setInt } from './include/memory.as'

function holdsValue(voxels: Bytes, width: i32, at: i32): bool {
  if (width === 4) return abs(floatAt(voxels, at)) > 0
  return width === 2 ? load<u16>(voxels + 2 * at) !== 0 : load<u8>(voxels + at) !== 0
}

/** For each row of slice `block`, where it starts and ends without the zeros and NaNs at either end. */
export function trimRows(block: i32, voxels: Bytes, width: i32, nx: i32, ny: i32, starts: Ints, ends: Ints): void {
  for (let row = block * ny; row < (block + 1) * ny; row++) {
    let start = 0
    let end = nx
    while (start < end && !holdsValue(voxels, width, row * nx + start)) start++
    while (start < end && !holdsValue(voxels, width, row * nx + end - 1)) end--
    setInt(starts, row, start)
    setInt(ends, row, end)
  }
}

/** Clears each row of slice `block` before its start and from its end on. */
export function clearRowEnds(block: i32, starts: Ints, ends: Ints, nx: i32, ny: i32, labels: Bytes): void {
  for (let row = block * ny; row < (block + 1) * ny; row++) {
    memory.fill(labels + row * nx, 0, intAt(starts, row))
    memory.fill(labels + row * nx + intAt(ends, row), 0, nx - intAt(ends, row))
  }
}
