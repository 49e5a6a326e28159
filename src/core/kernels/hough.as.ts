import { Bytes, Ints, Shorts, intAt } from './include/memory.as'

/**
 * For each place p of slice `block`, the template with the highest score sum_t channels[p + offsets[t]], and that score,
 * if it is above zero. All are signed 16-bit numbers. `sums` has room for every place. `nx` is a multiple of 8, and
 * `probeCount` of 4.
 */
export function bestTemplates(
  block: i32,
  channels: Shorts,
  rowStride: i32,
  sliceStride: i32,
  offsets: Ints,
  probeCount: i32,
  templateCount: i32,
  nx: i32,
  ny: i32,
  sums: Shorts,
  scores: Shorts,
  chosen: Bytes,
): void {
  const first = block * nx * ny
  const slice = channels + 2 * block * sliceStride
  for (let template = 0; template < templateCount; template++) {
    // Four probes at a pass, so that the sums are read and written less often.
    for (let probe = template * probeCount; probe < (template + 1) * probeCount; probe += 4) {
      const a = slice + 2 * intAt(offsets, probe)
      const b = slice + 2 * intAt(offsets, probe + 1)
      const c = slice + 2 * intAt(offsets, probe + 2)
      const d = slice + 2 * intAt(offsets, probe + 3)
      for (let row = 0, sum = sums + 2 * first; row < 2 * ny * rowStride; row += 2 * rowStride) {
        for (let at = row; at < row + 2 * nx; at += 16, sum += 16) {
          const two = i16x8.add(v128.load(a + at), v128.load(b + at))
          const four = i16x8.add(two, i16x8.add(v128.load(c + at), v128.load(d + at)))
          v128.store(sum, i16x8.add(v128.load(sum), four))
        }
      }
    }
    for (let place = first; place < first + nx * ny; place++) {
      if (load<i16>(sums + 2 * place) > load<i16>(scores + 2 * place)) {
        store<i16>(scores + 2 * place, load<i16>(sums + 2 * place))
        store<u8>(chosen + place, template)
      }
      store<i16>(sums + 2 * place, 0)
    }
  }
}
