import type { Compute } from '../compute/compute.ts'
import { passMessagesOnEach } from './smooth-choice.tasks.ts'
import { neighboursIn } from './surface.ts'

/**
 * Lets each vertex's row of scores hear its neighbours', in place, for choosing one place per vertex so as to maximise
 * sum_v score_v(t_v) - `cost` sum_(v, w) |t_v - t_w|, with t in places. This is max-product belief propagation,
 * whose messages for that cost take two passes over a row. Rows of NaN stay so.
 */
export function agreeWithNeighbours(
  compute: Compute,
  surfaces: readonly { triangles: Uint32Array; scores: Float32Array }[],
  cost: number,
): void {
  compute.scratch(() => {
    const each = surfaces.map(({ triangles, scores }) => {
      const { starts, vertices } = neighboursIn(compute, triangles)
      const count = starts.length - 1
      const length = scores.length / count
      const width = 4 * Math.ceil(length / 4)
      const [beliefs, messages, spare] = [count, vertices.length, 1].map((rows) =>
        compute.reserve(Float32Array, rows * width),
      )
      return { starts, vertices, scores, count, length, cost, width, beliefs, messages, spare }
    })
    compute.run(passMessagesOnEach, each.length, each)
  })
}
