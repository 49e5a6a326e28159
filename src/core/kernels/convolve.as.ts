import { Floats, floatAt, setFloat, setVector, splatAt, vectorAt } from './include/memory.as'

/** target[p] = sum_t weights[t + radius] source[p + t along axis], with the edge voxel repeated outside. */
export function convolveRows(
  block: i32,
  source: Floats,
  target: Floats,
  weights: Floats,
  radius: i32,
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
  const endRow = min((block + 1) * rowsPerBlock, ny * nz)
  for (let row = block * rowsPerBlock; row < endRow; row++) {
    const across = axis === 1 ? row % ny : row / ny
    for (let i = 0; i < nx;) {
      const position = axis === 0 ? i : across
      const line = row * nx + i - position * stride
      if (i >= margin && i + 8 <= nx - margin) {
        let low = f32x4.splat(0)
        let high = f32x4.splat(0)
        for (let tap = 0; tap <= 2 * radius; tap++) {
          const from = line + max(0, min(last, position + tap - radius)) * stride
          const weight = splatAt(weights, tap)
          low = f32x4.add(low, f32x4.mul(weight, vectorAt(source, from)))
          high = f32x4.add(high, f32x4.mul(weight, vectorAt(source, from + 4)))
        }
        setVector(target, row * nx + i, low)
        setVector(target, row * nx + i + 4, high)
        // The last vector steps back over voxels already done, so as to leave no remainder.
        i = i + 8 === nx - margin ? i + 8 : min(i + 8, nx - margin - 8)
      } else {
        let sum: f32 = 0
        for (let tap = 0; tap <= 2 * radius; tap++) {
          sum += floatAt(weights, tap) * floatAt(source, line + max(0, min(last, position + tap - radius)) * stride)
        }
        setFloat(target, row * nx + i++, sum)
      }
    }
  }
}
