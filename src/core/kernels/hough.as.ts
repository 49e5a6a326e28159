import { Floats, Ints, intAt, setVector, splatAt, vectorAt } from './include/memory.as'

/**
 * The score of template `block` at every place: scores[p] = sum_t weights[t] channels[c_t][p + offset_t]. A template is
 * `pointCount` rows of (i, j, k, c). Rows of `channels` have `padding` zeros at either end; `nx` is a multiple of 4.
 */
export function sumShiftedChannels(
  block: i32,
  channels: Floats,
  templates: Ints,
  weights: Floats,
  pointCount: i32,
  scores: Floats,
  nx: i32,
  ny: i32,
  nz: i32,
  padding: i32,
): void {
  for (let k = 0; k < nz; k++) {
    for (let point = 0; point < pointCount; point++) {
      const row = 4 * (block * pointCount + point)
      const di = intAt(templates, row)
      const dj = intAt(templates, row + 1)
      const slice = k + intAt(templates, row + 2)
      if (slice < 0 || slice >= nz || abs(di) > padding) continue
      const weight = splatAt(weights, point)
      for (let j = max(0, -dj); j < min(ny, ny - dj); j++) {
        const from = ((intAt(templates, row + 3) * nz + slice) * ny + j + dj) * (nx + 2 * padding) + padding + di
        const to = ((block * nz + k) * ny + j) * nx
        for (let i = 0; i < nx; i += 4) {
          setVector(
            scores,
            to + i,
            f32x4.add(vectorAt(scores, to + i), f32x4.mul(weight, vectorAt(channels, from + i))),
          )
        }
      }
    }
  }
}
