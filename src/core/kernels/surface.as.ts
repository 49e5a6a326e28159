// Rows of values, one for each vertex of a surface.
import { countingFrom, each, larger, minus, plus, scaled, smaller, times, whereKnown } from './include/arithmetic.as'
import { exp2Lanes, LOG2_E, sumOfLanes } from './include/lanes.as'
import { Floats, Ints, floatAt, intAt, setFloat, setVector, vectorAt } from './include/memory.as'
import { averageAround } from './include/neighbours.as'
import { clarityOf, sampleAlong } from './include/rays.as'
import { pointAt } from './include/space.as'

const SWEEPS = 4
const NEVER: f32 = -1e30

export function sampleRows(
  block: i32,
  voxels: Floats,
  frame: Floats,
  points: Floats,
  normals: Floats,
  firstMm: f32,
  stepMm: f32,
  length: i32,
  outside: f32,
  profiles: Floats,
  clarity: Floats,
  count: i32,
  perBlock: i32,
): void {
  for (let v = block * perBlock; v < min(count, (block + 1) * perBlock); v++) {
    const normal = pointAt(normals, v)
    sampleAlong(voxels, frame, pointAt(points, v), normal, firstMm, stepMm, length, outside, profiles + 4 * v * length)
    setFloat(clarity, v, clarityOf(frame, normal))
  }
}

export function diffuseRows(
  block: i32,
  starts: Ints,
  vertices: Ints,
  source: Floats,
  width: i32,
  target: Floats,
  count: i32,
  perBlock: i32,
): void {
  for (let v = block * perBlock; v < min(count, (block + 1) * perBlock); v++)
    averageAround(v, starts, vertices, source, width, target + 4 * v * width)
}

/** See `softTargets` in `shape/targets.ts`. */
export function weighRows(
  block: i32,
  scores: Floats,
  firstMm: f32,
  stepMm: f32,
  length: i32,
  sharpness: f32,
  spreadMm: f32,
  observations: f32,
  offsetsMm: Floats,
  precisions: Floats,
  count: i32,
  perBlock: i32,
): void {
  for (let v = block * perBlock; v < min(count, (block + 1) * perBlock); v++) {
    const here = floatAt(scores, v * length + i32(nearest(-firstMm / stepMm)))
    if (isNaN(here)) continue
    let total = each(0)
    let first = each(0)
    let second = each(0)
    for (let s = 0; s < length; s += 4) {
      const mm = plus(each(firstMm), scaled(stepMm, countingFrom(s)))
      const score = vectorAt(scores, v * length + s)
      const lead = smaller(each(60), scaled(sharpness, whereKnown(score, minus(score, each(here)))))
      const logP = minus(lead, scaled(0.5 / (spreadMm * spreadMm), times(mm, mm)))
      const p = v128.and(exp2Lanes(scaled(LOG2_E, logP)), f32x4.lt(countingFrom(s), each(f32(length))))
      total = plus(total, p)
      first = plus(first, times(p, mm))
      second = plus(second, times(p, times(mm, mm)))
    }
    const mean = sumOfLanes(first) / sumOfLanes(total)
    const variance = sumOfLanes(second) / sumOfLanes(total) - mean * mean
    setFloat(offsetsMm, v, f32(mean))
    setFloat(precisions, v, observations / f32(1 + variance + (4 * mean * mean) / (spreadMm * spreadMm)))
  }
}

/**
 * See `agreeWithNeighbours` in `shape/smooth-choice.ts`. A whole surface is one block. `beliefs` has a row per vertex and
 * `messages` one per neighbour, each `width` long, which is `length` in whole vectors; `spare` is one more row.
 */
export function passMessages(
  _block: i32,
  starts: Ints,
  vertices: Ints,
  scores: Floats,
  count: i32,
  length: i32,
  cost: f32,
  width: i32,
  beliefs: Floats,
  messages: Floats,
  spare: Floats,
): void {
  for (let v = 0; v < count; v++) copyWithoutGaps(scores + 4 * v * length, length, beliefs + 4 * v * width, width)
  memory.fill(messages, 0, 4 * width * intAt(starts, count))
  for (let turn = 0; turn < SWEEPS * count; turn++) {
    // Sweeps run forwards and backwards by turns.
    const v = (turn / count) & 1 ? count - 1 - (turn % count) : turn % count
    if (isNaN(floatAt(scores, v * length + length / 2))) continue
    // Row n of the messages is that to v from `vertices[n]`.
    for (let n = intAt(starts, v); n < intAt(starts, v + 1); n++) {
      const w = intAt(vertices, n)
      let back = intAt(starts, w)
      while (intAt(vertices, back) !== v) back++
      const row = 4 * width
      send(beliefs + row * v, messages + row * n, beliefs + row * w, messages + row * back, width, cost, spare)
    }
  }
  for (let v = 0; v < count; v++) {
    for (let s = 0, at = v * length; s < length; s++, at++)
      if (!isNaN(floatAt(scores, at))) setFloat(scores, at, floatAt(beliefs, v * width + s))
  }
}

/** A place that cannot be seen scores as the row's mean. */
function copyWithoutGaps(scores: Floats, length: i32, belief: Floats, width: i32): void {
  let sum: f32 = 0
  let seen: f32 = 0
  for (let s = 0; s < length; s++) {
    if (isNaN(floatAt(scores, s))) continue
    sum += floatAt(scores, s)
    seen++
  }
  for (let s = 0; s < width; s++) {
    const score = s < length ? floatAt(scores, s) : NEVER
    setFloat(belief, s, isNaN(score) ? sum / max<f32>(1, seen) : score)
  }
}

/**
 * With own = belief - heard, message(s) = max_t (own(t) - cost |s - t|) - max own. That is the larger of the running
 * maximum of own(t) + cost t from the left, less cost s, and that of own(t) - cost t from the right, plus cost s.
 */
function send(belief: Floats, heard: Floats, theirs: Floats, told: Floats, width: i32, cost: f32, left: Floats): void {
  let best = each(NEVER)
  for (let s = 0, running = each(NEVER); s < width; s += 4) {
    const own = minus(vectorAt(belief, s), vectorAt(heard, s))
    const ramp = scaled(cost, countingFrom(s))
    running = larger(largestSoFar(plus(own, ramp)), f32x4.shuffle(running, running, 3, 3, 3, 3))
    setVector(left, s, minus(running, ramp))
    best = larger(best, own)
  }
  best = each(f32x4.extract_lane(largestSoFar(best), 3))
  for (let s = width - 4, running = each(NEVER); s >= 0; s -= 4) {
    const own = minus(vectorAt(belief, s), vectorAt(heard, s))
    const ramp = scaled(cost, countingFrom(s))
    running = larger(largestFromHere(minus(own, ramp)), f32x4.shuffle(running, running, 0, 0, 0, 0))
    const message = minus(larger(vectorAt(left, s), plus(running, ramp)), best)
    setVector(theirs, s, plus(vectorAt(theirs, s), minus(message, vectorAt(told, s))))
    setVector(told, s, message)
  }
}

function largestSoFar(values: v128): v128 {
  const pairs = larger(values, f32x4.shuffle(values, values, 0, 0, 1, 2))
  return larger(pairs, f32x4.shuffle(pairs, pairs, 0, 1, 0, 1))
}

function largestFromHere(values: v128): v128 {
  const pairs = larger(values, f32x4.shuffle(values, values, 1, 2, 3, 3))
  return larger(pairs, f32x4.shuffle(pairs, pairs, 2, 3, 2, 3))
}
