// What has a say in a bone's boundary besides its edges. A vertex has a row of `length` scores.
import { minus } from './include/arithmetic.as'
import { Bytes, Floats, Ints, floatAt, intAt, setFloat } from './include/memory.as'
import { dot, pointAt, squaredDistance, zOf } from './include/space.as'

// In units of the boundary's score: per mm that the forest is sure of, and per mm² off the model.
const REGION_WEIGHT: f32 = 0.35
const MODEL_PULL: f32 = 0.02
/** A mark is to lie this far on its side of the surface. */
const MARGIN_MM: f32 = 1
/** A mark draws the vertices that are at most this much further from it than the nearest. */
const PATCH_MM: f32 = 1.5
const MARK_PRECISION: f32 = 12

/** Adds to the score of each place the log odds that all before it is inside, and all after it outside. */
export function addRegionScores(
  block: i32,
  firstSeen: Bytes,
  firstRows: Ints,
  votes: Floats,
  stepMm: f32,
  length: i32,
  scores: Floats,
  count: i32,
  perBlock: i32,
): void {
  for (let v = block * perBlock; v < min(count, (block + 1) * perBlock); v++) {
    let sum: f32 = 0
    for (let s = 0, row = intAt(firstRows, v) - i32(load<u8>(firstSeen + v)); s < length; s++, row++) {
      const seen = row >= intAt(firstRows, v) && row < intAt(firstRows, v + 1)
      const evidence: f32 = seen ? REGION_WEIGHT * stepMm * (2 * floatAt(votes, 2 * row + 1) - 1) : 0
      setFloat(scores, v * length + s, floatAt(scores, v * length + s) + sum + evidence / 2)
      sum += evidence
    }
  }
}

/** A Gaussian prior about `homes`, the model's shape. It is tighter under cartilage, and wider along the shafts. */
export function keepNearModel(
  block: i32,
  points: Floats,
  normals: Floats,
  homes: Floats,
  mean: Floats,
  shaftEnd: Bytes,
  cartilageFrequency: Floats,
  firstMm: f32,
  stepMm: f32,
  length: i32,
  scores: Floats,
  count: i32,
  perBlock: i32,
): void {
  for (let v = block * perBlock; v < min(count, (block + 1) * perBlock); v++) {
    const awayMm = dot(minus(pointAt(points, v), pointAt(homes, v)), pointAt(normals, v))
    const widening: f32 = 1 + max<f32>(0, abs(zOf(pointAt(mean, v))) - 50) / 15
    const pull = (MODEL_PULL * (1 + 2 * floatAt(cartilageFrequency, v))) / (widening * widening)
    for (let s = 0, at = v * length; s < length; s++, at++) {
      const mm = awayMm + firstMm + f32(s) * stepMm
      setFloat(scores, at, load<bool>(shaftEnd + v) ? NaN : floatAt(scores, at) - pull * mm * mm)
    }
  }
}

/** Dark cartilage on dark marrow gives no rise out of the cortex, so under it the fall from the marrow is used. */
export function useFalls(
  block: i32,
  falls: Floats,
  cartilageFrequency: Floats,
  length: i32,
  scores: Floats,
  count: i32,
  perBlock: i32,
): void {
  for (let v = block * perBlock; v < min(count, (block + 1) * perBlock); v++) {
    for (let at = v * length; at < (v + 1) * length; at++) {
      const rise = floatAt(scores, at)
      setFloat(scores, at, rise + floatAt(cartilageFrequency, v) * (1.5 * floatAt(falls, at) - rise))
    }
  }
}

/** See `obeyGuides` in `knee/bones/guides.ts`. A block is one knee's `count` points; `outwards` is 1 or -1 per mark. */
export function obeyMarks(
  block: i32,
  marks: Floats,
  outwards: Floats,
  markCount: i32,
  points: Floats,
  normals: Floats,
  count: i32,
  offsetsMm: Floats,
  precisions: Floats,
): void {
  for (let m = 0; m < markCount; m++) {
    let nearestSquare: f32 = Infinity
    for (let v = block * count; v < (block + 1) * count; v++) {
      const square = squaredDistance(pointAt(marks, m), pointAt(points, v))
      if (square < nearestSquare) nearestSquare = square
    }
    for (let v = block * count; v < (block + 1) * count; v++) {
      const step = minus(pointAt(marks, m), pointAt(points, v))
      const distance = sqrt(dot(step, step))
      if (distance > sqrt(nearestSquare) + PATCH_MM) continue
      const height = dot(step, pointAt(normals, v))
      // A mark that lies beside a vertex, not over or under it, says nothing of where that vertex belongs.
      if (distance * distance - height * height > (3 + distance / 2) * (3 + distance / 2)) continue
      const needed = height + floatAt(outwards, m) * MARGIN_MM
      if (floatAt(outwards, m) * (needed - floatAt(offsetsMm, v)) <= 0) continue
      setFloat(offsetsMm, v, needed)
      setFloat(precisions, v, MARK_PRECISION)
    }
  }
}
