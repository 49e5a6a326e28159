import { neighboursOf } from './surface.ts'

const SWEEPS = 4

/**
 * Lets each vertex's row of scores hear its neighbours', for choosing one place per vertex so as to maximise
 * sum_v score_v(t_v) - `cost` sum_(v, w) |t_v - t_w|, with t in places. This is max-product belief propagation,
 * whose messages for that cost take two passes over a row. Rows of NaN stay so, and pass messages on.
 */
export function agreeWithNeighbours(triangles: Uint32Array, scores: Float32Array, cost: number): Float32Array {
  const { starts, vertices } = neighboursOf(triangles)
  const count = starts.length - 1
  const length = scores.length / count
  const beliefs = withoutGaps(scores, length)
  const seen = Array.from({ length: count }, (_, v) => v).filter(
    (v) => !Number.isNaN(scores[v * length + (length >> 1)]),
  )
  // Row n holds the message to v from `vertices[n]`.
  const messages = new Float32Array(vertices.length * length)
  const message = new Float32Array(length)
  for (let sweep = 0; sweep < SWEEPS; sweep++, seen.reverse()) {
    for (const v of seen) {
      for (let n = starts[v]; n < starts[v + 1]; n++) {
        const w = vertices[n]
        const back = vertices.indexOf(v, starts[w]) * length
        let best = -Infinity
        for (let s = 0, carried = -Infinity; s < length; s++) {
          const own = beliefs[v * length + s] - messages[n * length + s]
          message[s] = carried = own > carried - cost ? own : carried - cost
          if (own > best) best = own
        }
        for (let s = length - 1, carried = -Infinity; s >= 0; s--) {
          carried = message[s] > carried - cost ? message[s] : carried - cost
          beliefs[w * length + s] += carried - best - messages[back + s]
          messages[back + s] = carried - best
        }
      }
    }
  }
  for (let at = 0; at < scores.length; at++) if (Number.isNaN(scores[at])) beliefs[at] = NaN
  return beliefs
}

/** A place that cannot be seen scores as the row's mean. */
function withoutGaps(scores: Float32Array, length: number): Float32Array {
  const filled = scores.slice()
  for (let row = 0; row < scores.length; row += length) {
    let [sum, count] = [0, 0]
    for (let at = row; at < row + length; at++) {
      if (Number.isNaN(scores[at])) continue
      sum += scores[at]
      count++
    }
    for (let at = row; count < length && at < row + length; at++)
      if (Number.isNaN(scores[at])) filled[at] = sum / (count || 1)
  }
  return filled
}
