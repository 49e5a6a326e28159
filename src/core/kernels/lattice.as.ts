// Between a volume and its lattice (see em/lattice.ts). A block is a slice.
import { addProduct, log2Lanes, sumOfLanes } from './include/lanes.as'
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
  splatAt,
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

/** Slice `block` of the plane is the sum over `taps` slices of the volume, as in resize.as.ts. */
export function gather(
  block: i32,
  sliceStarts: Ints,
  places: Shorts,
  inside: Floats,
  nx: i32,
  ny: i32,
  voxels: Floats,
  plane: Floats,
  sources: Ints,
  weights: Floats,
  taps: i32,
): void {
  for (let group = intAt(sliceStarts, block); group < intAt(sliceStarts, block + 1); group++) {
    let sum = f32x4.splat(0)
    for (let t = block * taps; t < (block + 1) * taps; t++)
      sum = addProduct(sum, splatAt(weights, t), vectorAt(voxels, firstVoxel(places, group, intAt(sources, t), nx, ny)))
    setVector(plane, 4 * group, v128.and(sum, f32x4.gt(vectorAt(inside, 4 * group), f32x4.splat(0))))
  }
}

/** Slice `block` of the volume is the sum over `taps` slices of the plane. */
export function scatter(
  block: i32,
  sliceStarts: Ints,
  places: Shorts,
  inside: Floats,
  nx: i32,
  ny: i32,
  plane: Floats,
  voxels: Floats,
  sources: Ints,
  weights: Floats,
  taps: i32,
): void {
  memory.fill(voxels + ((block * nx * ny) as usize) * 4, 0, nx * ny * 4)
  for (let t = block * taps; t < (block + 1) * taps; t++) {
    const slice = intAt(sources, t)
    const weight = floatAt(weights, t)
    for (let group = intAt(sliceStarts, slice); group < intAt(sliceStarts, slice + 1); group++) {
      const first = firstVoxel(places, group, block, nx, ny)
      // Lanes outside the mask may lie in another thread's slice.
      if (i32x4.all_true(vectorAt(inside, 4 * group))) {
        setVector(voxels, first, addProduct(vectorAt(voxels, first), f32x4.splat(weight), vectorAt(plane, 4 * group)))
        continue
      }
      for (let lane = 0; lane < 4; lane++) {
        if (floatAt(inside, 4 * group + lane) > 0)
          setFloat(voxels, first + lane, floatAt(voxels, first + lane) + weight * floatAt(plane, 4 * group + lane))
      }
    }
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
  for (let site = 4 * intAt(sliceStarts, block); site < 4 * intAt(sliceStarts, block + 1); site += 4) {
    let largest = vectorAt(planes, site)
    let best = i32x4.splat(load<u8>(values))
    for (let k = 1; k < planeCount; k++) {
      const share = vectorAt(planes, k * planeLength + site)
      best = v128.bitselect(i32x4.splat(load<u8>(values + k)), best, f32x4.gt(share, largest))
      largest = f32x4.pmax(largest, share)
    }
    const first = voxels + firstVoxel(places, site >> 2, block, nx, ny)
    if (floatAt(inside, site) > 0) v128.store8_lane(first, best, 0)
    if (floatAt(inside, site + 1) > 0) v128.store8_lane(first + 1, best, 4)
    if (floatAt(inside, site + 2) > 0) v128.store8_lane(first + 2, best, 8)
    if (floatAt(inside, site + 3) > 0) v128.store8_lane(first + 3, best, 12)
  }
}

/** Here a block is a plane. */
export function takeLogarithms(block: i32, planes: Floats, planeLength: i32, least: f32): void {
  for (let site = block * planeLength; site < (block + 1) * planeLength; site += 4) {
    setVector(planes, site, log2Lanes(f32x4.pmax(f32x4.splat(least), vectorAt(planes, site))))
  }
}

/** Adds up slice `block` of each plane. */
export function addUp(
  block: i32,
  sliceStarts: Ints,
  planes: Floats,
  planeCount: i32,
  planeLength: i32,
  sliceCount: i32,
  sums: Doubles,
): void {
  for (let k = 0; k < planeCount; k++) {
    let sum: f64 = 0
    for (let group = intAt(sliceStarts, block); group < intAt(sliceStarts, block + 1); group++)
      sum += sumOfLanes(vectorAt(planes, k * planeLength + 4 * group))
    store<f64>(sums + (k * sliceCount + block) * 8, sum)
  }
}
