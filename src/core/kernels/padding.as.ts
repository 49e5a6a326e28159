import { Bytes, Ints, floatAt, setInt } from './include/memory.as'

function holdsValue(voxels: Bytes, width: i32, at: i32): bool {
  if (width === 4) return abs(floatAt(voxels, at)) > 0
  return width === 2 ? load<u16>(voxels + 2 * at) !== 0 : load<u8>(voxels + at) !== 0
}

/**
 * For each of the `lineCount` lines of plane `block`, where it starts and ends without the zeros and NaNs at either end.
 * The steps are in voxels: along a line, to the next line, and to the next plane.
 */
export function trimLines(
  block: i32,
  voxels: Bytes,
  width: i32,
  length: i32,
  lineCount: i32,
  step: i32,
  lineStep: i32,
  planeStep: i32,
  starts: Ints,
  ends: Ints,
): void {
  for (let line = 0, first = block * planeStep; line < lineCount; line++, first += lineStep) {
    let start = 0
    let end = length
    while (start < end && !holdsValue(voxels, width, first + start * step)) start++
    while (start < end && !holdsValue(voxels, width, first + (end - 1) * step)) end--
    setInt(starts, block * lineCount + line, start)
    setInt(ends, block * lineCount + line, end)
  }
}
