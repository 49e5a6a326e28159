import { Bytes, Floats, Ints, Shorts, floatAt, intAt, setFloat, setVector, vectorAt } from './include/memory.as'

/**
 * Counts the voxels of a mask of 0 and 1 that have a neighbour outside it, at the given strides, and lists the first
 * `capacity` of them. A single block.
 */
export function listBoundary(
  _block: i32,
  mask: Bytes,
  length: i32,
  di: i32,
  dj: i32,
  dk: i32,
  offsets: Ints,
  capacity: i32,
  count: Ints,
): void {
  let found = 0
  // The mask has background around it, so that no neighbour of a set voxel is out of range.
  for (let start = di + dj + dk; start < length - di - dj - dk; start += 16) {
    const at = mask + start
    let inner = v128.and(v128.load(at - di), v128.load(at + di))
    inner = v128.and(inner, v128.and(v128.load(at - dj), v128.load(at + dj)))
    inner = v128.and(inner, v128.and(v128.load(at - dk), v128.load(at + dk)))
    for (let bits = i8x16.bitmask(i8x16.gt_u(v128.load(at), inner)); bits !== 0; bits &= bits - 1, found++) {
      if (found < capacity) store<i32>(offsets + ((found as usize) << 2), start + ctz(bits))
    }
  }
  store<i32>(count, found)
}

/**
 * Closeness is 65535 at a target, and one less for each slice between a voxel and the nearest target in its column.
 * Spreads it through the block's `columns`, a multiple of 8 as `sliceLength` is.
 */
export function spreadCloseness(block: i32, closeness: Shorts, sliceLength: i32, nz: i32, columns: i32): void {
  const bytes = (min(columns, sliceLength - block * columns) as usize) << 1
  const stride = (sliceLength as usize) << 1
  let slice = closeness + (((block * columns) as usize) << 1)
  for (let step = 1; step < 2 * nz - 1; step++) {
    const before = slice
    slice = step < nz ? slice + stride : slice - stride
    for (let at: usize = 0; at < bytes; at += 16) {
      v128.store(
        slice + at,
        i16x8.max_u(v128.load(slice + at), i16x8.sub_sat_u(v128.load(before + at), i16x8.splat(1))),
      )
    }
  }
}

function least(values: v128): f32 {
  const halves = f32x4.pmin(values, f32x4.shuffle(values, values, 2, 3, 0, 1))
  return f32x4.extract_lane(f32x4.pmin(halves, f32x4.shuffle(halves, halves, 1, 0, 3, 2)), 0)
}

/** The squared distances across slices of 8 x 8 voxels, row by row, and the least of them. */
function fillTile(tile: Floats, closeness: Shorts, width: i32, dz: f32): f32 {
  let lowest = f32x4.splat(Infinity)
  for (let quad = 0; quad < 16; quad++) {
    const steps = v128.load16x4_u(closeness + (((width * (quad >> 1) + 4 * (quad & 1)) as usize) << 1))
    const mm = f32x4.mul(f32x4.convert_i32x4_s(i32x4.sub(i32x4.splat(65535), steps)), f32x4.splat(dz))
    const squared = v128.bitselect(f32x4.splat(Infinity), f32x4.mul(mm, mm), i32x4.eq(steps, i32x4.splat(0)))
    setVector(tile, 4 * quad, squared)
    lowest = f32x4.pmin(lowest, squared)
  }
  return least(lowest)
}

/** The least squared distance by way of a tile whose first voxel is (i, j) voxels away. */
function searchTile(tile: Floats, i: i32, j: i32, dx: f32, dy: f32): f32 {
  const columns = f32x4.add(f32x4.splat(f32(i)), f32x4(0, 1, 2, 3))
  const left = f32x4.mul(columns, f32x4.splat(dx))
  const right = f32x4.mul(f32x4.add(columns, f32x4.splat(4)), f32x4.splat(dx))
  let lowest = f32x4.splat(Infinity)
  for (let row = 0; row < 8; row++) {
    const mm = f32(j + row) * dy
    const inRow = f32x4.pmin(
      f32x4.add(vectorAt(tile, 8 * row), f32x4.mul(left, left)),
      f32x4.add(vectorAt(tile, 8 * row + 4), f32x4.mul(right, right)),
    )
    lowest = f32x4.pmin(lowest, f32x4.add(inRow, f32x4.splat(mm * mm)))
  }
  return least(lowest)
}

/** The squared distance along one axis to a tile that starts `start` voxels away. */
function gap(start: i32, stepMm: f32): f32 {
  const mm = f32(max(0, max(start, -7 - start))) * stepMm
  return mm * mm
}

/**
 * The exact distance from each of the block's queries, which are ascending offsets, to the nearest target:
 * d^2 = min over (i', j') of (dx (i - i'))^2 + (dy (j - j'))^2 + (distance across slices at (i', j', k))^2.
 * A tile is searched only if its least value could beat the best so far. `work` holds 65 values a tile and a hint per
 * column of tiles for each block. Width and height are multiples of 8.
 */
export function nearestTargets(
  block: i32,
  closeness: Shorts,
  width: i32,
  height: i32,
  dx: f32,
  dy: f32,
  dz: f32,
  queries: Ints,
  queryCount: i32,
  queriesPerBlock: i32,
  work: Floats,
  distances: Floats,
): void {
  const across = width >> 3
  const down = height >> 3
  const tiles = work + ((block * (65 * down + 1) * across) as usize) * 4
  const lows = tiles + ((64 * across * down) as usize) * 4
  const hints = lows + across * down * 4
  let slice = -1
  for (let n = block * queriesPerBlock; n < min(queryCount, (block + 1) * queriesPerBlock); n++) {
    const i = intAt(queries, n) % width
    const j = (intAt(queries, n) / width) % height
    if (intAt(queries, n) / (width * height) !== slice) {
      slice = intAt(queries, n) / (width * height)
      for (let tile = 0; tile < across * down; tile++) {
        const first = 8 * (tile % across) + width * (8 * (tile / across) + height * slice)
        setFloat(lows, tile, fillTile(tiles + 256 * tile, closeness + ((first as usize) << 1), width, dz))
      }
    }
    // The tile that was nearest to the last query in this column gives a tight bound to start from.
    let nearest = intAt(hints, i >> 3)
    let best = floatAt(tiles, 64 * ((i >> 3) + across * (j >> 3)) + 8 * (j & 7) + (i & 7))
    best = min(best, searchTile(tiles + 256 * nearest, 8 * (nearest % across) - i, 8 * (nearest / across) - j, dx, dy))
    const reachX = i32(min(f32(width), sqrt(best) / dx))
    const reachY = i32(min(f32(height), sqrt(best) / dy))
    for (let y = max(0, j - reachY) >> 3; y <= min(height - 1, j + reachY) >> 3; y++) {
      const rowGap = gap(8 * y - j, dy)
      for (let x = max(0, i - reachX) >> 3; x <= min(width - 1, i + reachX) >> 3; x++) {
        const tile = x + across * y
        if (floatAt(lows, tile) + rowGap + gap(8 * x - i, dx) > best) continue
        const squared = searchTile(tiles + 256 * tile, 8 * x - i, 8 * y - j, dx, dy)
        if (squared > best) continue
        best = squared
        nearest = tile
      }
    }
    store<i32>(hints + (i >> 3) * 4, nearest)
    setFloat(distances, n, sqrt(best))
  }
}
