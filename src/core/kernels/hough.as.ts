import { addProduct } from './include/lanes.as'
import { Bytes, Floats, Ints, floatAt, intAt, setFloat, setVector, splatAt, vectorAt } from './include/memory.as'

/**
 * For each place p of slice `block`, the template with the highest score sum_t weights[t] channels[p + offsets[t]],
 * and that score, if it is above zero. `sums` has room for every place. `nx` and `probeCount` are multiples of 4.
 */
export function bestTemplates(
  block: i32,
  channels: Floats,
  rowStride: i32,
  sliceStride: i32,
  offsets: Ints,
  weights: Floats,
  probeCount: i32,
  templateCount: i32,
  nx: i32,
  ny: i32,
  sums: Floats,
  scores: Floats,
  templates: Bytes,
): void {
  const first = block * nx * ny
  const slice = channels + ((block * sliceStride) as usize) * 4
  for (let template = 0; template < templateCount; template++) {
    // Four probes at a pass, so that the sums are read and written less often.
    for (let probe = 0; probe < probeCount; probe += 4) {
      const a = slice + intAt(offsets, template * probeCount + probe) * 4
      const b = slice + intAt(offsets, template * probeCount + probe + 1) * 4
      const c = slice + intAt(offsets, template * probeCount + probe + 2) * 4
      const d = slice + intAt(offsets, template * probeCount + probe + 3) * 4
      const weightA = splatAt(weights, probe)
      const weightB = splatAt(weights, probe + 1)
      const weightC = splatAt(weights, probe + 2)
      const weightD = splatAt(weights, probe + 3)
      for (let row = 0, place = first; row < ny * rowStride; row += rowStride) {
        for (let at = row; at < row + nx; at += 4, place += 4) {
          const two = addProduct(addProduct(vectorAt(sums, place), weightA, vectorAt(a, at)), weightB, vectorAt(b, at))
          setVector(sums, place, addProduct(addProduct(two, weightC, vectorAt(c, at)), weightD, vectorAt(d, at)))
        }
      }
    }
    for (let place = first; place < first + nx * ny; place++) {
      if (floatAt(sums, place) > floatAt(scores, place)) {
        setFloat(scores, place, floatAt(sums, place))
        store<u8>(templates + place, template)
      }
      setFloat(sums, place, 0)
    }
  }
}
