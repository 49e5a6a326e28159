import { Bytes, Floats, Ints, floatAt, intAt, setFloat, setInt } from './include/memory.as'
import { nextNode, packNode } from './include/tree.as'

/** The thresholds tried on a feature fill one vector. */
const THRESHOLDS = 16
/** Counts are kept in bytes for this many rows at a time. */
const CHUNK = 255

/** A whole number below `limit`, from the linear congruential generator whose state is at `state`. */
function draw(state: usize, limit: i32): i32 {
  const next = load<u32>(state) * 1664525 + 1013904223
  store<u32>(state, next)
  return i32((u64(next) * u64(limit)) >>> 32)
}

/** Adds to `below[t]` the rows from `start` to `end` whose value is at most threshold t: a cumulative histogram. */
function countBelow(column: usize, rows: Ints, start: i32, end: i32, thresholds: v128, below: Ints): void {
  let counts = i8x16.splat(0)
  for (let n = start; n < end; n++) {
    counts = i8x16.sub(counts, i8x16.le_u(v128.load8_splat(column + intAt(rows, n)), thresholds))
  }
  const low = i16x8.extend_low_i8x16_u(counts)
  const high = i16x8.extend_high_i8x16_u(counts)
  v128.store(below, i32x4.add(v128.load(below), i32x4.extend_low_i16x8_u(low)))
  v128.store(below, i32x4.add(v128.load(below, 16), i32x4.extend_high_i16x8_u(low)), 16)
  v128.store(below, i32x4.add(v128.load(below, 32), i32x4.extend_low_i16x8_u(high)), 32)
  v128.store(below, i32x4.add(v128.load(below, 48), i32x4.extend_high_i16x8_u(high)), 48)
}

/**
 * Grows tree `block`, breadth first, on a bootstrap of the rows listed in `pool`, which are in order of class.
 * Each node tries `tests` features at 16 thresholds taken from its own rows, and keeps the largest information gain.
 * With n H = n ln n - sum_k n_k ln n_k, that is the split with the least n_left H_left + n_right H_right.
 */
export function growTree(
  block: i32,
  table: Bytes,
  featureCount: i32,
  classCount: i32,
  pool: Ints,
  poolEnds: Ints,
  draws: i32,
  tests: i32,
  minLeaf: i32,
  maxNodes: i32,
  seeds: Ints,
  nLogN: Floats,
  work: Ints,
  workLength: i32,
  allNodes: Ints,
  allPosteriors: Bytes,
  allGains: Floats,
  nodeCounts: Ints,
): void {
  const nodes = allNodes + block * maxNodes * 4
  const posteriors = allPosteriors + block * maxNodes * classCount
  const gains = allGains + block * featureCount * 4
  const poolSize = intAt(poolEnds, classCount - 1)
  const state = work + ((block * workLength) as usize) * 4
  const thresholds = state + 16
  const features = thresholds + tests * THRESHOLDS
  const below = features + tests * 4
  // Per node, where each class starts in `rows`, and where the last one ends.
  const bounds = below + tests * classCount * THRESHOLDS * 4
  const rows = bounds + maxNodes * (classCount + 1) * 4
  const spare = rows + draws * 4
  store<i32>(state, intAt(seeds, block))

  memory.fill(spare, 0, poolSize * 4)
  for (let n = 0; n < draws; n++) {
    const drawn = draw(state, poolSize)
    setInt(spare, drawn, intAt(spare, drawn) + 1)
  }
  setInt(bounds, 0, 0)
  for (let k = 0, member = 0, n = 0; k < classCount; k++) {
    for (; member < intAt(poolEnds, k); member++) {
      for (let copies = intAt(spare, member); copies > 0; copies--)
        setInt(rows, n++, intAt(pool, member) * featureCount)
    }
    setInt(bounds, k + 1, n)
  }

  let nodeCount = 1
  for (let node = 0; node < nodeCount; node++) {
    const own = bounds + node * (classCount + 1) * 4
    const start = intAt(own, 0)
    const size = intAt(own, classCount) - start
    let entropy = floatAt(nLogN, size)
    for (let k = 0; k < classCount; k++) {
      const members = intAt(own, k + 1) - intAt(own, k)
      entropy -= floatAt(nLogN, members)
      store<u8>(posteriors + node * classCount + k, (255 * members + size / 2) / size)
    }
    setInt(nodes, node, packNode(255, 0, node))
    if (entropy <= 0 || size < 2 * minLeaf || nodeCount + 2 > maxNodes) continue

    for (let test = 0; test < tests; test++) setInt(features, test, draw(state, featureCount))
    for (let t = 0; t < THRESHOLDS; t++) {
      const row = table + intAt(rows, start + draw(state, size))
      for (let test = 0; test < tests; test++) {
        store<u8>(thresholds + test * THRESHOLDS + t, load<u8>(row + intAt(features, test)))
      }
    }
    memory.fill(below, 0, tests * classCount * THRESHOLDS * 4)
    for (let k = 0; k < classCount; k++) {
      for (let from = intAt(own, k), end = intAt(own, k + 1); from < end; from += CHUNK) {
        for (let test = 0; test < tests; test++) {
          const cuts = v128.load(thresholds + test * THRESHOLDS)
          const counts = below + (test * classCount + k) * THRESHOLDS * 4
          countBelow(table + intAt(features, test), rows, from, min(end, from + CHUNK), cuts, counts)
        }
      }
    }

    let least = entropy
    let best = -1
    for (let test = 0; test < tests; test++) {
      for (let t = 0; t < THRESHOLDS; t++) {
        let left = 0
        let remaining: f32 = 0
        for (let k = 0; k < classCount; k++) {
          const count = intAt(below, (test * classCount + k) * THRESHOLDS + t)
          left += count
          remaining -= floatAt(nLogN, count) + floatAt(nLogN, intAt(own, k + 1) - intAt(own, k) - count)
        }
        remaining += floatAt(nLogN, left) + floatAt(nLogN, size - left)
        if (remaining < least && left >= minLeaf && size - left >= minLeaf) {
          least = remaining
          best = test * THRESHOLDS + t
        }
      }
    }
    if (best < 0) continue
    const feature = intAt(features, best / THRESHOLDS)
    const split = packNode(load<u8>(thresholds + best), feature, nodeCount)
    setInt(nodes, node, split)
    setFloat(gains, feature, floatAt(gains, feature) + entropy - least)

    // A stable partition, so that both children stay in order of class.
    const leftBounds = bounds + nodeCount * (classCount + 1) * 4
    const rightBounds = leftBounds + (classCount + 1) * 4
    let kept = start
    let moved = 0
    for (let k = 0; k <= classCount; k++) {
      for (let n = kept + moved; n < intAt(own, k); n++) {
        const row = intAt(rows, n)
        const right = nextNode(split, table + row) - nodeCount
        setInt(rows, kept, row)
        setInt(spare, moved, row)
        kept += 1 - right
        moved += right
      }
      setInt(leftBounds, k, kept)
      setInt(rightBounds, k, moved)
    }
    for (let k = 0; k <= classCount; k++) setInt(rightBounds, k, kept + intAt(rightBounds, k))
    memory.copy(rows + kept * 4, spare, moved * 4)
    nodeCount += 2
  }
  setInt(nodeCounts, block, nodeCount)
}
