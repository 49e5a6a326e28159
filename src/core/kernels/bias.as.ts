import { addProduct, exp2Lanes, LOG2_E } from './include/lanes.as'
import {
  Floats,
  Ints,
  Shorts,
  floatAt,
  intAt,
  setFloat,
  setLanes,
  setVector,
  splatAt,
  vectorAt,
} from './include/memory.as'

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
        setFloat(ofRow, p, sum * LOG2_E)
      }
    }
    const lane = 4 * load<u16>(places + group * 4)
    let exponent = f32x4.splat(0)
    for (let p = 0; p < xCount; p++)
      exponent = addProduct(exponent, splatAt(ofRow, p), vectorAt(xWaves, p * rowLanes + lane))
    setVector(target, 4 * group, f32x4.mul(vectorAt(source, 4 * group), exp2Lanes(exponent)))
  }
}

/**
 * target = source 2^q in slice `block`, where q has the coefficients `c` of 1, y, z, yy, zz, yz, x, xy, xz and xx, and
 * each coordinate runs from -1 to 1 across the grid.
 */
export function applyQuadraticGain(
  block: i32,
  source: Floats,
  target: Floats,
  c: Floats,
  nx: i32,
  ny: i32,
  nz: i32,
): void {
  const z: f32 = (2 * f32(block) + 1) / f32(nz) - 1
  for (let j = 0, row = block * ny * nx; j < ny; j++, row += nx) {
    const y: f32 = (2 * f32(j) + 1) / f32(ny) - 1
    const level =
      floatAt(c, 0) +
      y * (floatAt(c, 1) + floatAt(c, 3) * y + floatAt(c, 5) * z) +
      z * (floatAt(c, 2) + floatAt(c, 4) * z)
    const slope = floatAt(c, 6) + floatAt(c, 7) * y + floatAt(c, 8) * z
    for (let i = 0; i < nx; i += 4) {
      const odd = f32x4.add(f32x4.splat(2 * f32(i)), f32x4(1, 3, 5, 7))
      const x = addProduct(f32x4.splat(-1), odd, f32x4.splat(1 / f32(nx)))
      const exponent = addProduct(f32x4.splat(level), x, addProduct(f32x4.splat(slope), x, splatAt(c, 9)))
      setLanes(target, row + i, f32x4.mul(vectorAt(source, row + i), exp2Lanes(exponent)), nx - i)
    }
  }
}
