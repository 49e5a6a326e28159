// Whole arrays of probabilities and their log odds.
import { countingFrom, each, minus, over, plus, scaled, smaller, times } from './include/arithmetic.as'
import { exp2Lanes, LN_2, log2Lanes, sumOfLanes } from './include/lanes.as'
import { Doubles, Floats, setLanes, vectorAt } from './include/memory.as'

/** p becomes ln((p + least) / (1 - p + least)). */
export function toLogOdds(block: i32, values: Floats, least: f32, length: i32, perBlock: i32): void {
  for (let at = block * perBlock, end = min(length, at + perBlock); at < end; at += 4) {
    const odds = over(plus(vectorAt(values, at), each(least)), plus(minus(each(1), vectorAt(values, at)), each(least)))
    setLanes(values, at, scaled(LN_2, log2Lanes(odds)), end - at)
  }
}

export function addTerm(block: i32, term: Floats, weight: f32, values: Floats, length: i32, perBlock: i32): void {
  for (let at = block * perBlock, end = min(length, at + perBlock); at < end; at += 4)
    setLanes(values, at, plus(vectorAt(values, at), scaled(weight, vectorAt(term, at))), end - at)
}

/** x becomes 1 / (1 + exp(-x - bias)). */
export function toProbabilities(block: i32, values: Floats, bias: f32, length: i32, perBlock: i32): void {
  for (let at = block * perBlock, end = min(length, at + perBlock); at < end; at += 4) {
    const against = exp2Lanes(smaller(each(100), scaled(-1 / LN_2, plus(vectorAt(values, at), each(bias)))))
    setLanes(values, at, over(each(1), plus(each(1), against)), end - at)
  }
}

/**
 * Entry `block` of the `size` + 1 rows of Newton's equations for a logistic regression on `size` terms of `count` values:
 * the Hessian sum p (1 - p) x_a x_b, of which only the lower triangle is filled, then the gradient sum (truth - p) x_b.
 */
export function sumNewtonEntry(
  block: i32,
  terms: Floats,
  size: i32,
  count: i32,
  predicted: Floats,
  truth: Floats,
  entries: Doubles,
): void {
  const a = block / size
  const b = block % size
  if (b > a) return
  let sum: f64 = 0
  for (let n = 0; n < count; n += 4) {
    const p = vectorAt(predicted, n)
    const factor =
      a < size ? times(times(p, minus(each(1), p)), vectorAt(terms, a * count + n)) : minus(vectorAt(truth, n), p)
    const counted = f32x4.lt(countingFrom(n), each(f32(count)))
    sum += sumOfLanes(v128.and(counted, times(factor, vectorAt(terms, b * count + n))))
  }
  store<f64>(entries + 8 * block, sum)
}
