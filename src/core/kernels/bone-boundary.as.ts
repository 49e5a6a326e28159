// How a bone's boundary looks along a normal, in log intensity. Four neighbouring places are scored at once.
import { each, larger, minus, over, plus, scaled, whereKnown } from './include/arithmetic.as'
import { addProduct } from './include/lanes.as'
import { Bytes, Floats, floatAt, setFloat, setLanes, vectorAt } from './include/memory.as'
import { clarityOf, sampleAlong } from './include/rays.as'
import { pointAt } from './include/space.as'

/** The step in log intensity at which an edge counts half. */
const CONTRAST: f32 = 0.25
const MARROW_SPREAD: f32 = 0.1
/** The boundary lies this far into the dark line from the edge that shows it. */
const INTO_CORTEX_MM: f32 = 0.2

/**
 * What every contrast shares: even marrow, then the dark line of the cortex, then something brighter. The points come
 * in groups of `perKnee`, each with its marrow. A profile runs `before` and `after` places beyond the ruler, and
 * `profiles` has room for two per block, since vectors are read past the end.
 */
export function scoreRows(
  block: i32,
  voxels: Floats,
  frame: Floats,
  points: Floats,
  normals: Floats,
  firstMm: f32,
  stepMm: f32,
  length: i32,
  before: i32,
  after: i32,
  perKnee: i32,
  marrowLevels: Floats,
  brightMarrow: Bytes,
  profiles: Floats,
  scores: Floats,
  clarity: Floats,
  count: i32,
  perBlock: i32,
): void {
  const perMm = i32(nearest<f32>(1 / stepMm))
  const width = before + length + after
  const profile = profiles + 8 * block * width
  for (let v = block * perBlock; v < min(count, (block + 1) * perBlock); v++) {
    const bright = load<bool>(brightMarrow + v / perKnee)
    const marrow = each(floatAt(marrowLevels, v / perKnee))
    const normal = pointAt(normals, v)
    const startMm = firstMm + (bright ? -INTO_CORTEX_MM : INTO_CORTEX_MM) - f32(before) * stepMm
    sampleAlong(voxels, frame, pointAt(points, v), normal, startMm, stepMm, width, NaN, profile)
    setFloat(clarity, v, clarityOf(frame, normal))
    for (let s = 0; s < length; s += 4) {
      const here = profile + 4 * (before + s)
      const beyond = brightestBeyond(here, perMm, after)
      const score = bright
        ? scoreFall(here, perMm, before, beyond, marrow)
        : scoreRise(here, perMm, before, beyond, marrow)
      setLanes(scores, v * length + s, scaled(floatAt(clarity, v), score), length - s)
    }
  }
}

/** weight step / (contrast + |step|) */
function saturate(weight: f32, step: v128): v128 {
  return over(scaled(weight, step), plus(each(CONTRAST), f32x4.abs(step)))
}

/** Further tissue counts for less. */
function brightestBeyond(here: Floats, perMm: i32, after: i32): v128 {
  let brightest = vectorAt(here, perMm)
  for (let s = perMm + 1; s <= after; s++)
    brightest = larger(brightest, minus(vectorAt(here, s), each((0.08 * f32(s - perMm)) / f32(perMm))))
  return brightest
}

/** Bright marrow shows its boundary by the fall into the cortex. */
function scoreFall(here: Floats, perMm: i32, before: i32, beyond: v128, marrow: v128): v128 {
  const half = (perMm + 1) >> 1
  let inside = each(0)
  let unlike = each(0)
  let seen = each(0)
  for (let s = perMm; s <= before; s++) {
    const value = vectorAt(here, -s)
    seen = plus(seen, whereKnown(value, each(1)))
    inside = plus(inside, whereKnown(value, value))
    unlike = plus(unlike, whereKnown(value, f32x4.abs(minus(value, marrow))))
  }
  const line = scaled(0.5, plus(vectorAt(here, perMm), vectorAt(here, half)))
  const within = scaled(0.5, plus(vectorAt(here, -perMm), over(inside, seen)))
  let edge = saturate(0.6, minus(within, line))
  edge = plus(edge, saturate(0.4, minus(vectorAt(here, -half), vectorAt(here, half))))
  edge = plus(edge, saturate(0.15, minus(beyond, line)))
  return minus(edge, saturate(0.7, over(unlike, seen)))
}

/**
 * Dark marrow shows its boundary by the rise out of the cortex. A ligament gives the same rise, but has bright tissue
 * beneath it, so an edge is trusted less the brighter it is inside, or the more the signal has already
 * rebounded from a deeper line. In a marrow lesion the shape model then decides.
 */
function scoreRise(here: Floats, perMm: i32, before: i32, beyond: v128, marrow: v128): v128 {
  const half = (perMm + 1) >> 1
  let peak = each(-Infinity)
  let rebound = each(0)
  let inside = each(0)
  let unlike = each(0)
  let seen = each(0)
  for (let s = perMm; s <= before; s++) {
    const value = vectorAt(here, -s)
    seen = plus(seen, whereKnown(value, each(1)))
    inside = plus(inside, whereKnown(value, value))
    peak = larger(peak, value)
    rebound = larger(rebound, minus(peak, value))
    unlike = plus(unlike, larger(each(0), minus(value, marrow)))
    // The cortex may darken the last 2 mm.
    if (s > 2 * perMm) unlike = plus(unlike, scaled(0.4, larger(each(0), minus(marrow, value))))
  }
  const line = f32x4.min(vectorAt(here, -half), vectorAt(here, -perMm))
  const beneath = larger(over(inside, seen), vectorAt(here, -3 * perMm))
  let edge = saturate(0.8, minus(vectorAt(here, half), vectorAt(here, -half)))
  edge = plus(edge, saturate(0.4, minus(beyond, line)))
  edge = plus(edge, saturate(0.6, minus(f32x4.min(plus(marrow, each(MARROW_SPREAD)), beneath), line)))
  const brighter = minus(larger(minus(peak, marrow), rebound), each(MARROW_SPREAD))
  const excess = scaled(0.5 / MARROW_SPREAD, larger(each(0), brighter))
  return minus(over(edge, addProduct(each(1), excess, excess)), saturate(0.7, over(unlike, seen)))
}

/**
 * For knee `block`, a quantile of the intensities along the normals of those of its `perKnee` points that are `chosen`.
 * It is read from a histogram of `binCount` bins between `lowest` and `highest`. NaN if the scan shows none of them.
 */
export function findLevels(
  block: i32,
  voxels: Floats,
  frame: Floats,
  points: Floats,
  normals: Floats,
  chosen: Bytes,
  perKnee: i32,
  firstMm: f32,
  stepMm: f32,
  length: i32,
  fraction: f32,
  lowest: f32,
  highest: f32,
  binCount: i32,
  work: Floats,
  levels: Floats,
): void {
  const histogram = work + 4 * block * (binCount + length)
  const profile = histogram + 4 * binCount
  const binWidth = (highest - lowest) / f32(binCount)
  let rank: f32 = 0
  for (let n = 0, v = block * perKnee; n < perKnee; n++, v++) {
    if (!load<bool>(chosen + n)) continue
    sampleAlong(voxels, frame, pointAt(points, v), pointAt(normals, v), firstMm, stepMm, length, NaN, profile)
    for (let s = 0; s < length; s++) {
      if (isNaN(floatAt(profile, s))) continue
      const bin = max(0, min(binCount - 1, i32((floatAt(profile, s) - lowest) / binWidth)))
      setFloat(histogram, bin, floatAt(histogram, bin) + 1)
      rank += fraction
    }
  }
  let bin = 0
  for (; bin < binCount - 1 && floatAt(histogram, bin) < rank; bin++) rank -= floatAt(histogram, bin)
  setFloat(levels, block, lowest + binWidth * (f32(bin) + rank / floatAt(histogram, bin)))
}
