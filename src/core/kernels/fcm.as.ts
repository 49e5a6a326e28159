import { CHUNK_GROUPS, STRIP, addScaled, addToCells, fillStrip, multiply } from './include/chunk.as'
import { addProduct, exp2Lanes, log2Lanes } from './include/lanes.as'
import { Floats, Ints, Shorts, intAt, splatAt } from './include/memory.as'

/**
 * Fuzzy memberships in slice `block`: u_k ~ d_k^(-1 / (q - 1)), where d_k = (y - c_k m)^2 + c_k^2 v, and `field` holds
 * the mean m and variance v of the bias around each cell. Adds up per cell, for each class, u^q y and u^q; and then
 * y^2 sum_k u^q and the number of voxels. Voxels that are not finite have equal memberships, and are not counted.
 */
export function memberships(
  block: i32,
  sliceStarts: Ints,
  places: Shorts,
  inside: Floats,
  planeLength: i32,
  image: Floats,
  planes: Floats,
  centres: Floats,
  classCount: i32,
  q: f32,
  field: Floats,
  slicesPerCell: i32,
  cells: Floats,
  cellsPerSlice: i32,
  columnCells: Ints,
  rowCells: Ints,
  work: Floats,
): void {
  const values = work + block * (4 + classCount) * STRIP
  const seen = values + STRIP
  const product = seen + STRIP
  const total = product + STRIP
  const powers = total + STRIP
  field += (block / slicesPerCell) * cellsPerSlice * 8
  cells += ((block * (classCount + 1) * cellsPerSlice) as usize) * 8
  memory.fill(cells, 0, (classCount + 1) * cellsPerSlice * 8)
  const end = intAt(sliceStarts, block + 1)
  for (let first = intAt(sliceStarts, block); first < end; first += CHUNK_GROUPS) {
    const bytes = (min(CHUNK_GROUPS, end - first) as usize) * 16
    const start = (first as usize) * 16
    const here = places + first * 4
    for (let at: usize = 0; at < bytes; at += 16) {
      const raw = v128.load(image + start + at)
      const finite = f32x4.lt(f32x4.abs(raw), f32x4.splat(Infinity))
      const y = v128.and(raw, finite)
      const counted = v128.and(v128.load(inside + start + at), finite)
      v128.store(values + at, y)
      v128.store(seen + at, counted)
      const cell = intAt(columnCells, load<u16>(here + at / 4)) + intAt(rowCells, load<u16>(here + at / 4, 2))
      let peak = f32x4.splat(-Infinity)
      for (let k = 0; k < classCount; k++) {
        const c = splatAt(centres, k)
        const gap = f32x4.sub(y, f32x4.mul(c, splatAt(field, 2 * cell)))
        const d = addProduct(addProduct(f32x4.splat(1e-30), gap, gap), f32x4.mul(c, c), splatAt(field, 2 * cell + 1))
        const logWeight = v128.and(f32x4.mul(log2Lanes(d), f32x4.splat(1 / (1 - q))), finite)
        v128.store(powers + k * STRIP + at, logWeight)
        peak = f32x4.pmax(peak, logWeight)
      }
      let sum = f32x4.splat(0)
      for (let k = 0; k < classCount; k++)
        sum = f32x4.add(sum, exp2Lanes(f32x4.sub(v128.load(powers + k * STRIP + at), peak)))
      const logSum = f32x4.add(peak, log2Lanes(sum))
      for (let k = 0; k < classCount; k++) {
        const logU = f32x4.sub(v128.load(powers + k * STRIP + at), logSum)
        v128.store(
          planes + ((k * planeLength) as usize) * 4 + start + at,
          f32x4.mul(exp2Lanes(logU), v128.load(inside + start + at)),
        )
        v128.store(powers + k * STRIP + at, f32x4.mul(exp2Lanes(f32x4.mul(logU, f32x4.splat(q))), counted))
      }
    }
    fillStrip(total, 0, bytes)
    for (let k = 0; k < classCount; k++) {
      multiply(product, powers + k * STRIP, values, bytes)
      addToCells(cells + k * cellsPerSlice * 8, product, powers + k * STRIP, here, columnCells, rowCells, bytes)
      addScaled(total, 1, product, bytes)
    }
    multiply(total, total, values, bytes)
    addToCells(cells + classCount * cellsPerSlice * 8, total, seen, here, columnCells, rowCells, bytes)
  }
}
