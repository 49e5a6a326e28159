import { Floats, Ints, intAt, setVector, vectorAt } from './include/memory.as'

/**
 * One term of a Chebyshev series in the operator A, which replaces each vertex by the mean of its neighbours:
 * earlier = factor A current - earlier, then sum += weight earlier. A vertex takes four floats.
 */
export function addChebyshevTerm(
  block: i32,
  current: Floats,
  earlier: Floats,
  sum: Floats,
  firstNeighbour: Ints,
  neighbours: Ints,
  factor: f32,
  weight: f32,
  vertexCount: i32,
  verticesPerBlock: i32,
): void {
  for (let vertex = block * verticesPerBlock; vertex < min(vertexCount, (block + 1) * verticesPerBlock); vertex++) {
    const first = intAt(firstNeighbour, vertex)
    const end = intAt(firstNeighbour, vertex + 1)
    let around = f32x4.splat(0)
    for (let at = first; at < end; at++) around = f32x4.add(around, vectorAt(current, 4 * intAt(neighbours, at)))
    const term = f32x4.sub(f32x4.mul(around, f32x4.splat(factor / f32(end - first))), vectorAt(earlier, 4 * vertex))
    setVector(earlier, 4 * vertex, term)
    setVector(sum, 4 * vertex, f32x4.add(vectorAt(sum, 4 * vertex), f32x4.mul(term, f32x4.splat(weight))))
  }
}
