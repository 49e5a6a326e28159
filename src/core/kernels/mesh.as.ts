// Smoothing of a mesh whose vertices take four floats each. See mesh/smoothing.ts for the rings of neighbours.
import { addProduct } from './include/lanes.as'
import { Bytes, Floats, Ints, intAt, setVector, vectorAt } from './include/memory.as'

const SLOTS = 8

function neighbourAt(current: Floats, slots: Ints): v128 {
  return v128.load(current + load<usize>(slots) * 16)
}

/**
 * One term of a Chebyshev series in the operator A, which replaces each vertex by the mean of its neighbours:
 * earlier = factor A current - earlier, then sum += weight earlier.
 */
export function addChebyshevTerm(
  block: i32,
  current: Floats,
  earlier: Floats,
  sum: Floats,
  rings: Ints,
  nextRings: Ints,
  counts: Bytes,
  factor: f32,
  weight: f32,
  length: i32,
  perBlock: i32,
): void {
  const weights = f32x4.splat(weight)
  for (let vertex = 1 + block * perBlock, end = min(length + 1, vertex + perBlock); vertex < end; vertex++) {
    const count: i32 = load<u8>(counts + vertex)
    let around = f32x4.splat(0)
    for (let ring = vertex; ring; ring = count > SLOTS ? intAt(nextRings, ring) : 0) {
      const slots = rings + (ring as usize) * SLOTS * 4
      const a = f32x4.add(neighbourAt(current, slots), neighbourAt(current, slots + 4))
      const b = f32x4.add(neighbourAt(current, slots + 8), neighbourAt(current, slots + 12))
      const c = f32x4.add(neighbourAt(current, slots + 16), neighbourAt(current, slots + 20))
      const d = f32x4.add(neighbourAt(current, slots + 24), neighbourAt(current, slots + 28))
      around = f32x4.add(around, f32x4.add(f32x4.add(a, b), f32x4.add(c, d)))
    }
    const term = f32x4.sub(f32x4.mul(around, f32x4.splat(factor / f32(count))), vectorAt(earlier, 4 * vertex))
    setVector(earlier, 4 * vertex, term)
    setVector(sum, 4 * vertex, addProduct(vectorAt(sum, 4 * vertex), term, weights))
  }
}
