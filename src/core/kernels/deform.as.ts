// Moving a surface's vertices. Each of these is quick, and takes the whole surface as one block.
import { each, minus, plus, scaled } from './include/arithmetic.as'
import { Floats, Ints, floatAt, intAt, setFloat, setVector, vectorAt, setInt } from './include/memory.as'
import { dot, pointAt, setPoint } from './include/space.as'

/**
 * Each vertex's pull, (w t n, w). Those with no target take the mean of the nearest that have one, ring by ring.
 * `rings` and `queue` have room for every vertex.
 */
export function findPulls(
  _block: i32,
  normals: Floats,
  offsetsMm: Floats,
  precisions: Floats,
  count: i32,
  starts: Ints,
  vertices: Ints,
  rings: Ints,
  queue: Ints,
  pulls: Floats,
): void {
  let queued = 0
  for (let v = 0; v < count; v++) {
    const seen = floatAt(precisions, v) > 0
    const step = f32x4.replace_lane(scaled(floatAt(offsetsMm, v), pointAt(normals, v)), 3, 1)
    setVector(pulls, 4 * v, seen ? scaled(floatAt(precisions, v), step) : each(0))
    setInt(rings, v, seen ? 0 : count)
    if (seen) setInt(queue, queued++, v)
  }
  for (let turn = 0; turn < queued; turn++) {
    const v = intAt(queue, turn)
    let sum = each(0)
    let sources: f32 = 0
    for (let n = intAt(starts, v); n < intAt(starts, v + 1); n++) {
      const other = intAt(vertices, n)
      if (intAt(rings, other) === count) {
        setInt(rings, other, intAt(rings, v) + 1)
        setInt(queue, queued++, other)
      } else if (intAt(rings, other) < intAt(rings, v)) {
        sum = plus(sum, vectorAt(pulls, 4 * other))
        sources++
      }
    }
    if (sources > 0) setVector(pulls, 4 * v, scaled(1 / sources, sum))
  }
}

export function followPulls(_block: i32, pulls: Floats, count: i32, points: Floats): void {
  for (let v = 0; v < count; v++) {
    const weight = floatAt(pulls, 4 * v + 3)
    if (weight > 0) setPoint(points, v, plus(pointAt(points, v), scaled(1 / weight, vectorAt(pulls, 4 * v))))
  }
}

/** Moves each point by `share` of the way to its centre, less the part of that along its normal. */
export function slideTowards(
  _block: i32,
  centres: Floats,
  normals: Floats,
  share: f32,
  count: i32,
  points: Floats,
): void {
  for (let v = 0; v < count; v++) {
    const step = minus(pointAt(centres, v), pointAt(points, v))
    const along = minus(step, scaled(dot(step, pointAt(normals, v)), pointAt(normals, v)))
    setPoint(points, v, plus(pointAt(points, v), scaled(share, along)))
  }
}

/**
 * Targets on the zero of a signed distance, from three samples of it a millimetre apart about each point. A boundary that
 * faces another way than the point does, such as the cut end of a label, draws it only weakly.
 */
export function aimAtZero(
  _block: i32,
  profiles: Floats,
  toleranceMm: f32,
  count: i32,
  offsetsMm: Floats,
  precisions: Floats,
): void {
  for (let v = 0; v < count; v++) {
    const agreement = min<f32>(1, (floatAt(profiles, 3 * v + 2) - floatAt(profiles, 3 * v)) / 2)
    if (!(agreement > 0.2)) continue
    const distance = floatAt(profiles, 3 * v + 1)
    setFloat(offsetsMm, v, -distance * agreement)
    setFloat(precisions, v, (agreement * agreement) / (1 + (distance * distance) / (toleranceMm * toleranceMm)))
  }
}
