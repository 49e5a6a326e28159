// Between a volume and its lattice (see em/lattice.ts). A block is a slice.
import { log2Lanes, sumOfLanes } from './include/lanes.as'
import {
  Bytes,
  Doubles,
  Floats,
  Ints,
  Shorts,
  floatAt,
  intAt,
  setFloat,
  setVector,
  vectorAt,
} from './include/memory.as'

/** Numbers the groups of a slice from 1, in `ranks`, and counts them. */
export function rankGroups(
  block: i32,
  mask: Bytes,
  ranks: Ints,
  counts: Ints,
  nx: i32,
  ny: i32,
  columnCount: i32,
): void {
  let count = 0
  for (let row = block * ny; row < (block + 1) * ny; row++) {
    for (let column = 0; column < columnCount; column++) {
      // The group's voxels 4 column - 1 to 4 column + 2, and one more on either side.
      const first = max(0, 4 * column - 2)
      const length = min(nx, 4 * column + 4) - first
      if (length <= 0 || load<u64>(mask + row * nx + first) << (64 - 8 * length) === 0) continue
      store<i32>(ranks + (row * columnCount + column) * 4, ++count)
    }
  }
  store<i32>(counts + block * 4, count)
}

/** Fills in each group's place, which of its voxels are inside, and its neighbours in the rows at `steps` (dj, dk). Counts the voxels. */
export function linkGroups(
  block: i32,
  mask: Bytes,
  ranks: Ints,
  sliceStarts: Ints,
  places: Shorts,
  inside: Floats,
  sizes: Ints,
  neighbours: Ints,
  steps: Ints,
  stepCount: i32,
  nx: i32,
  ny: i32,
  nz: i32,
  columnCount: i32,
): void {
  let size = 0
  for (let j = 0; j < ny; j++) {
    const row = j + ny * block
    for (let column = 0; column < columnCount; column++) {
      const rank = intAt(ranks, row * columnCount + column)
      if (rank === 0) continue
      const group = intAt(sliceStarts, block) + rank - 1
      store<u16>(places + group * 4, column)
      store<u16>(places + group * 4, j, 2)
      for (let lane = 0; lane < 4; lane++) {
        const i = 4 * column + lane - 1
        if (i < 0 || i >= nx || load<u8>(mask + row * nx + i) === 0) continue
        setFloat(inside, 4 * group + lane, 1)
        size++
      }
      for (let step = 0; step < stepCount; step++) {
        const otherJ = j + intAt(steps, 2 * step)
        const otherK = block + intAt(steps, 2 * step + 1)
        if (otherJ < 0 || otherJ >= ny || otherK < 0 || otherK >= nz) continue
        const other = intAt(ranks, (otherJ + ny * otherK) * columnCount + column)
        if (other)
          store<i32>(neighbours + ((group * stepCount + step) as usize) * 4, intAt(sliceStarts, otherK) + other - 1)
      }
    }
  }
  store<i32>(sizes + block * 4, size)
}

/** The offset in the volume of a group's first lane. */
function firstVoxel(places: Shorts, group: i32, slice: i32, nx: i32, ny: i32): i32 {
  return 4 * load<u16>(places + group * 4) - 1 + nx * (load<u16>(places + group * 4, 2) + ny * slice)
}

export function gather(
  block: i32,
  sliceStarts: Ints,
  places: Shorts,
  inside: Floats,
  nx: i32,
  ny: i32,
  voxels: Floats,
  plane: Floats,
): void {
  for (let group = intAt(sliceStarts, block); group < intAt(sliceStarts, block + 1); group++) {
    const values = vectorAt(voxels, firstVoxel(places, group, block, nx, ny))
    setVector(plane, 4 * group, v128.and(values, f32x4.gt(vectorAt(inside, 4 * group), f32x4.splat(0))))
  }
}

export function scatter(
  block: i32,
  sliceStarts: Ints,
  places: Shorts,
  inside: Floats,
  nx: i32,
  ny: i32,
  plane: Floats,
  voxels: Floats,
): void {
  for (let site = 4 * intAt(sliceStarts, block); site < 4 * intAt(sliceStarts, block + 1); site++) {
    if (floatAt(inside, site) > 0)
      setFloat(voxels, firstVoxel(places, site >> 2, block, nx, ny) + (site & 3), floatAt(plane, site))
  }
}

/** Writes `values[k]` for the plane k that is largest at each voxel. */
export function scatterLargest(
  block: i32,
  sliceStarts: Ints,
  places: Shorts,
  inside: Floats,
  nx: i32,
  ny: i32,
  planes: Floats,
  planeCount: i32,
  planeLength: i32,
  values: Bytes,
  voxels: Bytes,
): void {
  for (let site = 4 * intAt(sliceStarts, block); site < 4 * intAt(sliceStarts, block + 1); site++) {
    if (floatAt(inside, site) === 0) continue
    let best = 0
    for (let k = 1; k < planeCount; k++) {
      best = select(k, best, floatAt(planes, k * planeLength + site) > floatAt(planes, best * planeLength + site))
    }
    store<u8>(voxels + firstVoxel(places, site >> 2, block, nx, ny) + (site & 3), load<u8>(values + best))
  }
}

/** Here a block is a plane. */
export function takeLogarithms(block: i32, planes: Floats, planeLength: i32, least: f32): void {
  for (let site = block * planeLength; site < (block + 1) * planeLength; site += 4) {
    setVector(planes, site, log2Lanes(f32x4.pmax(f32x4.splat(least), vectorAt(planes, site))))
  }
}

/** Here too a block is a plane. */
export function addUp(block: i32, planes: Floats, planeLength: i32, sums: Doubles): void {
  let sum: f64 = 0
  for (let site = block * planeLength; site < (block + 1) * planeLength; site += 4)
    sum += sumOfLanes(vectorAt(planes, site))
  store<f64>(sums + block * 8, sum)
}
