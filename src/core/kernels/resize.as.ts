import { addProduct } from './include/lanes.as'
import { Floats, Ints, floatAt, intAt, setFloat, setVector, splatAt, vectorAt } from './include/memory.as'

/**
 * With both arrays seen as [outer][length][inner]: target[o][p][i] = sum_t weights[p][t] source[o][sources[p][t]][i].
 * A line is one (o, p).
 */
export function resizeLines(
  block: i32,
  source: Floats,
  target: Floats,
  inner: i32,
  sourceLength: i32,
  targetLength: i32,
  sources: Ints,
  weights: Floats,
  taps: i32,
  lineCount: i32,
  linesPerBlock: i32,
): void {
  let line = block * linesPerBlock
  let outer = line / targetLength
  let p = line % targetLength
  for (const end = min(lineCount, line + linesPerBlock); line < end; line++) {
    const base = outer * sourceLength * inner
    let i = 0
    for (; i + 4 <= inner; i += 4) {
      let sum = f32x4.splat(0)
      for (let t = p * taps; t < (p + 1) * taps; t++) {
        sum = addProduct(sum, splatAt(weights, t), vectorAt(source, base + intAt(sources, t) * inner + i))
      }
      setVector(target, line * inner + i, sum)
    }
    for (; i < inner; i++) {
      let sum: f32 = 0
      for (let t = p * taps; t < (p + 1) * taps; t++) {
        sum += floatAt(weights, t) * floatAt(source, base + intAt(sources, t) * inner + i)
      }
      setFloat(target, line * inner + i, sum)
    }
    if (++p < targetLength) continue
    p = 0
    outer++
  }
}
