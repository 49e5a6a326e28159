import { Floats, setFloat, setVector, splatAt, vectorAt } from './include/memory.as'

function combine(sum: v128, weight: v128, value: v128, lowest: i32): v128 {
  return lowest ? f32x4.pmin(sum, f32x4.add(weight, value)) : f32x4.add(sum, f32x4.mul(weight, value))
}

/**
 * target[p] = sum_t weights[t + radius] source[p + t along axis], with the edge voxel repeated outside.
 * With `lowest`, it is min_t weights[t + radius] + source[p + t along axis] instead.
 */
export function convolveRows(
  block: i32,
  source: Floats,
  target: Floats,
  weights: Floats,
  radius: i32,
  lowest: i32,
  axis: i32,
  nx: i32,
  ny: i32,
  nz: i32,
  rowsPerBlock: i32,
): void {
  const stride = axis === 0 ? 1 : axis === 1 ? nx : nx * ny
  const last = (axis === 0 ? nx : axis === 1 ? ny : nz) - 1
  // Along a row, the lanes of a vector would meet the edge at different taps.
  const margin = axis === 0 ? radius : 0
  const initial: f32 = lowest ? Infinity : 0
  const endRow = min((block + 1) * rowsPerBlock, ny * nz)
  for (let row = block * rowsPerBlock; row < endRow; row++) {
    const across = axis === 1 ? row % ny : row / ny
    for (let i = 0; i < nx;) {
      const position = axis === 0 ? i : across
      const line = row * nx + i - position * stride
      if (i >= margin && i + 8 <= nx - margin) {
        let low = f32x4.splat(initial)
        let high = f32x4.splat(initial)
        for (let tap = 0; tap <= 2 * radius; tap++) {
          const from = line + max(0, min(last, position + tap - radius)) * stride
          const weight = splatAt(weights, tap)
          low = combine(low, weight, vectorAt(source, from), lowest)
          high = combine(high, weight, vectorAt(source, from + 4), lowest)
        }
        setVector(target, row * nx + i, low)
        setVector(target, row * nx + i + 4, high)
        // The last vector steps back over voxels already done, so as to leave no remainder.
        i = i + 8 === nx - margin ? i + 8 : min(i + 8, nx - margin - 8)
      } else {
        let sum = f32x4.splat(initial)
        for (let tap = 0; tap <= 2 * radius; tap++) {
          const from = line + max(0, min(last, position + tap - radius)) * stride
          sum = combine(sum, splatAt(weights, tap), splatAt(source, from), lowest)
        }
        setFloat(target, row * nx + i++, f32x4.extract_lane(sum, 0))
      }
    }
  }
}
