import { addProduct, exp2Lanes } from './include/lanes.as'
import { Floats, Ints, Shorts, floatAt, intAt, setFloat, setVector, splatAt, vectorAt } from './include/memory.as'

/**
 * target = source exp(b) in slice `block`, where b = sum_pq c_pq X_p(i) Y_q(j) with the slice's own coefficients.
 * X is stored by p, then lane of the row; Y by j, then q.
 */
export function applyGain(
  block: i32,
  sliceStarts: Ints,
  places: Shorts,
  source: Floats,
  target: Floats,
  coefficients: Floats,
  xWaves: Floats,
  xCount: i32,
  rowLanes: i32,
  yWaves: Floats,
  yCount: i32,
  work: Floats,
): void {
  const ofRow = work + block * (xCount + 16) * 4
  let row = -1
  for (let group = intAt(sliceStarts, block); group < intAt(sliceStarts, block + 1); group++) {
    const j: i32 = load<u16>(places + group * 4, 2)
    if (j !== row) {
      row = j
      for (let p = 0; p < xCount; p++) {
        let sum: f32 = 0
        for (let q = 0; q < yCount; q++)
          sum += floatAt(coefficients, (block * yCount + q) * xCount + p) * floatAt(yWaves, j * yCount + q)
        setFloat(ofRow, p, sum * 1.44269504)
      }
    }
    const lane = 4 * load<u16>(places + group * 4)
    let exponent = f32x4.splat(0)
    for (let p = 0; p < xCount; p++)
      exponent = addProduct(exponent, splatAt(ofRow, p), vectorAt(xWaves, p * rowLanes + lane))
    setVector(target, 4 * group, f32x4.mul(vectorAt(source, 4 * group), exp2Lanes(exponent)))
  }
}
