// The voxels of one bone's band. `offsets` are their places in volumes over the whole joint.
import { each } from './include/arithmetic.as'
import { exp2Lanes, LOG2_E } from './include/lanes.as'
import { Bytes, Floats, Ints, floatAt, intAt, setFloat, setInt } from './include/memory.as'

const EVEN_ODDS: f32 = 0.45
/** A layer thinner than this fades out. */
const FAINT_MM: f32 = 0.8
const RIM_MM: f32 = 0.25
/** The smooth layer's say in a voxel's label. The rest is the voxel's own posterior. */
const LAYER_SHARE: f32 = 0.4

/**
 * Moves to the front the voxels that are no bone and have the `least` prior, and counts them. Their offsets change from
 * a box of `nx` by `ny`, which begins at `start` of the joint's, to that one of `mx` by `my`. One block.
 */
export function keepLikely(
  _block: i32,
  offsets: Ints,
  vertices: Ints,
  distancesMm: Floats,
  prior: Floats,
  count: i32,
  least: f32,
  nx: i32,
  ny: i32,
  start: i32,
  mx: i32,
  my: i32,
  labels: Bytes,
  kept: Ints,
): void {
  let next = 0
  for (let n = 0; n < count; n++) {
    if (floatAt(prior, n) < least) continue
    const row = intAt(offsets, n) / nx
    const at = start + (intAt(offsets, n) % nx) + mx * ((row % ny) + my * (row / ny))
    if (load<u8>(labels + at) !== 0) continue
    setInt(offsets, next, at)
    setInt(vertices, next, intAt(vertices, n))
    setFloat(distancesMm, next, floatAt(distancesMm, n))
    setFloat(prior, next++, floatAt(prior, n))
  }
  setInt(kept, 0, next)
}

/** Adds probabilities to the joint's, up to 1. */
export function addBand(block: i32, offsets: Ints, values: Floats, sums: Floats, count: i32, perBlock: i32): void {
  for (let n = block * perBlock; n < min(count, (block + 1) * perBlock); n++)
    setFloat(sums, intAt(offsets, n), min<f32>(1, floatAt(sums, intAt(offsets, n)) + floatAt(values, n)))
}

/** Where there is a prior and an intensity: the mask, P(cartilage) up to `most`, and P(other). All three start as zeros. */
export function splitPrior(
  block: i32,
  prior: Floats,
  intensities: Floats,
  most: f32,
  mask: Bytes,
  cartilage: Floats,
  other: Floats,
  length: i32,
  perBlock: i32,
): void {
  for (let at = block * perBlock, end = min(length, at + perBlock); at < end; at++) {
    if (floatAt(prior, at) === 0 || !isFinite(floatAt(intensities, at))) continue
    store<u8>(mask + at, 1)
    setFloat(cartilage, at, min(most, floatAt(prior, at)))
    setFloat(other, at, 1 - floatAt(cartilage, at))
  }
}

/** Where two bones could own a voxel, they share its probability as their priors do. */
export function shareOut(
  block: i32,
  offsets: Ints,
  own: Floats,
  prior: Floats,
  posterior: Floats,
  shares: Floats,
  count: i32,
  perBlock: i32,
): void {
  for (let n = block * perBlock; n < min(count, (block + 1) * perBlock); n++) {
    const at = intAt(offsets, n)
    setFloat(shares, n, (floatAt(posterior, at) * floatAt(own, n)) / floatAt(prior, at))
  }
}

/** Per vertex and step of distance, the sum of the voxels' votes for cartilage, and then their number. One block. */
export function castVotes(
  _block: i32,
  vertices: Ints,
  distancesMm: Floats,
  shares: Floats,
  count: i32,
  stepMm: f32,
  length: i32,
  tallies: Floats,
): void {
  for (let n = 0; n < count; n++) {
    const at = 2 * (intAt(vertices, n) * length + min(length - 2, i32(floatAt(distancesMm, n) / stepMm)))
    setFloat(tallies, at, floatAt(tallies, at) + floatAt(shares, n) - EVEN_ODDS)
    setFloat(tallies, at + 1, floatAt(tallies, at + 1) + 1)
  }
}

/**
 * Place s stands for a thickness of s steps, and scores the evidence of all the steps beneath it. A step with no voxels
 * counts slightly against, so that the layer does not grow into what cannot be seen. A vertex with none scores NaN.
 */
export function scoreThicknesses(
  block: i32,
  tallies: Floats,
  stepMm: f32,
  length: i32,
  scores: Floats,
  count: i32,
  perBlock: i32,
): void {
  for (let v = block * perBlock; v < min(count, (block + 1) * perBlock); v++) {
    let voters: f32 = 0
    for (let at = v * length; at < (v + 1) * length; at++) voters += floatAt(tallies, 2 * at + 1)
    let score: f32 = voters > 0 ? 0 : NaN
    for (let at = v * length; at < (v + 1) * length; at++) {
      setFloat(scores, at, score)
      score += (stepMm * (floatAt(tallies, 2 * at) - 0.02)) / (floatAt(tallies, 2 * at + 1) + 0.2)
    }
  }
}

/** The first thickness with the best score, and 0 among NaNs. */
export function pickThicknesses(
  block: i32,
  scores: Floats,
  stepMm: f32,
  length: i32,
  thicknessMm: Floats,
  count: i32,
  perBlock: i32,
): void {
  for (let v = block * perBlock; v < min(count, (block + 1) * perBlock); v++) {
    let best = 0
    for (let s = 1; s < length; s++) if (floatAt(scores, v * length + s) > floatAt(scores, v * length + best)) best = s
    setFloat(thicknessMm, v, f32(best) * stepMm)
  }
}

/** Blends each share with the voxel's membership of a layer of `thicknessMm`. */
export function blendWithLayer(
  block: i32,
  vertices: Ints,
  distancesMm: Floats,
  thicknessMm: Floats,
  shares: Floats,
  count: i32,
  perBlock: i32,
): void {
  for (let n = block * perBlock; n < min(count, (block + 1) * perBlock); n++) {
    const thickness = floatAt(thicknessMm, intAt(vertices, n))
    const odds = exp2Lanes(each((LOG2_E * (floatAt(distancesMm, n) - thickness)) / RIM_MM))
    const layer = min<f32>(1, thickness / FAINT_MM) / (1 + f32x4.extract_lane(odds, 0))
    setFloat(shares, n, LAYER_SHARE * layer + (1 - LAYER_SHARE) * floatAt(shares, n))
  }
}

/** Gives `label` to the voxels that are cartilage by their `total`, and more this bone's than any other's so far. */
export function claimVoxels(
  block: i32,
  offsets: Ints,
  shares: Floats,
  total: Floats,
  best: Floats,
  label: i32,
  labels: Bytes,
  count: i32,
  perBlock: i32,
): void {
  for (let n = block * perBlock; n < min(count, (block + 1) * perBlock); n++) {
    const at = intAt(offsets, n)
    if (floatAt(total, at) < 0.5 || floatAt(shares, n) <= floatAt(best, at)) continue
    setFloat(best, at, floatAt(shares, n))
    store<u8>(labels + at, label)
  }
}
