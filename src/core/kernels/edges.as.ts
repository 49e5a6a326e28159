// The images that a knee is sought in.
import { each, larger, minus, plus, scaled, times } from './include/arithmetic.as'
import { LN_2, log2Lanes } from './include/lanes.as'
import { Floats, Shorts, floatAt, setFloat, setLanes, vectorAt } from './include/memory.as'
import { dot, pointAt, xOf, yOf, zOf } from './include/space.as'

/** A cell's tensor is xx, yy, zz, xy, yz, zx, each in a plane of `cellCount`. */
const PARTS = 6

export function replaceNonFinite(block: i32, values: Floats, standIn: f32, length: i32, perBlock: i32): void {
  for (let at = block * perBlock, end = min(length, at + perBlock); at < end; at += 4) {
    const finite = f32x4.lt(f32x4.abs(vectorAt(values, at)), each(Infinity))
    setLanes(values, at, v128.bitselect(vectorAt(values, at), each(standIn), finite), end - at)
  }
}

/** values = ln(max(0, values - dark) / (bright - dark) + pedestal) */
export function takeLogarithm(
  block: i32,
  values: Floats,
  dark: f32,
  bright: f32,
  pedestal: f32,
  length: i32,
  perBlock: i32,
): void {
  for (let at = block * perBlock, end = min(length, at + perBlock); at < end; at += 4) {
    const share = scaled(1 / (bright - dark), larger(each(0), minus(vectorAt(values, at), each(dark))))
    setLanes(values, at, scaled(LN_2, log2Lanes(plus(share, each(pedestal)))), end - at)
  }
}

/** The central difference about the voxel `at`, which is number `index` of `length` along an axis. 0 at either end. */
function slope(voxels: Floats, at: i32, stride: i32, index: i32, length: i32): f32 {
  return index > 0 && index < length - 1 ? floatAt(voxels, at + stride) - floatAt(voxels, at - stride) : 0
}

function gradient(voxels: Floats, i: i32, j: i32, k: i32, nx: i32, ny: i32, nz: i32): v128 {
  const at = i + nx * (j + ny * k)
  return f32x4(slope(voxels, at, 1, i, nx), slope(voxels, at, nx, j, ny), slope(voxels, at, nx * ny, k, nz), 0)
}

/** |g|² in slice `block`. */
export function squareGradients(block: i32, voxels: Floats, nx: i32, ny: i32, nz: i32, squares: Floats): void {
  for (let j = 0, at = block * nx * ny; j < ny; j++) {
    for (let i = 0; i < nx; i++) {
      const g = gradient(voxels, i, j, block, nx, ny, nz)
      setFloat(squares, at++, dot(g, g))
    }
  }
}

/** The mean of g g' / (|g|² + softness) in each cell of layer `block`. A cell is `side` voxels along each axis. */
export function averageEdges(
  block: i32,
  voxels: Floats,
  nx: i32,
  ny: i32,
  nz: i32,
  side: i32,
  softness: f32,
  tensor: Floats,
  cellCount: i32,
): void {
  for (let top = 0, cell = block * (nx / side) * (ny / side); top < ny; top += side) {
    for (let left = 0; left < nx; left += side, cell++) {
      let diagonal = each(0)
      let mixed = each(0)
      for (let k = block * side; k < (block + 1) * side; k++) {
        for (let j = top; j < top + side; j++) {
          for (let i = left; i < left + side; i++) {
            const g = gradient(voxels, i, j, k, nx, ny, nz)
            const weighted = scaled(1 / (f32(side * side * side) * (dot(g, g) + softness)), g)
            diagonal = plus(diagonal, times(weighted, g))
            mixed = plus(mixed, times(weighted, turned(g)))
          }
        }
      }
      setParts(tensor, cellCount, cell, diagonal)
      setParts(tensor, cellCount, cell + (PARTS / 2) * cellCount, mixed)
    }
  }
}

/** (y, z, x) */
function turned(vector: v128): v128 {
  return f32x4.shuffle(vector, vector, 1, 2, 0, 3)
}

function setParts(tensor: Floats, cellCount: i32, at: i32, parts: v128): void {
  setFloat(tensor, at, xOf(parts))
  setFloat(tensor, at + cellCount, yOf(parts))
  setFloat(tensor, at + 2 * cellCount, zOf(parts))
}

function partsAt(tensor: Floats, cellCount: i32, at: i32): v128 {
  return f32x4(floatAt(tensor, at), floatAt(tensor, at + cellCount), floatAt(tensor, at + 2 * cellCount), 0)
}

/**
 * Channel `block`, in signed 16-bit numbers. A direction's channel has the edges that face along it, less their share
 * if they faced every way alike. The one after the directions has by how much edges are weaker than usual.
 */
export function fillChannel(
  block: i32,
  tensor: Floats,
  nx: i32,
  ny: i32,
  nz: i32,
  directions: Floats,
  directionCount: i32,
  edgeGain: f32,
  marrowGain: f32,
  channels: Shorts,
  first: i32,
  rowStride: i32,
  sliceStride: i32,
  channelStride: i32,
): void {
  const cellCount = nx * ny * nz
  const direction = pointAt(directions, min(block, directionCount - 1))
  const usual: f32 = block < directionCount ? 0 : usualStrength(tensor, cellCount)
  for (let row = 0, cell = 0; row < ny * nz; row++) {
    const start = first + rowStride * (row % ny) + sliceStride * (row / ny) + channelStride * block
    for (let at = start; at < start + nx; at++, cell++) {
      const diagonal = partsAt(tensor, cellCount, cell)
      const mixed = partsAt(tensor, cellCount, cell + (PARTS / 2) * cellCount)
      const along = dot(diagonal, times(direction, direction)) + 2 * dot(mixed, times(direction, turned(direction)))
      const strength = dot(diagonal, each(1))
      const value = block < directionCount ? edgeGain * (along - strength / 3) : marrowGain * (usual - strength)
      store<i16>(channels + 2 * at, i16(nearest(value)))
    }
  }
}

/** The mean strength, with each cell counting by its own, so that air has no say. */
function usualStrength(tensor: Floats, cellCount: i32): f32 {
  let sum: f64 = 1e-9
  let squares: f64 = 0
  for (let cell = 0; cell < cellCount; cell++) {
    const strength = dot(partsAt(tensor, cellCount, cell), each(1))
    sum += strength
    squares += strength * strength
  }
  return f32(squares / sum)
}
