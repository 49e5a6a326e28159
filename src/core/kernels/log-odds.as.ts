// Whole arrays of probabilities and their log odds.
import { each, minus, over, plus, scaled, smaller } from './include/arithmetic.as'
import { exp2Lanes, log2Lanes } from './include/lanes.as'
import { Floats, setLanes, vectorAt } from './include/memory.as'

const LN_2: f32 = 0.69314718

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
