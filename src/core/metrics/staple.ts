import { indexOfLargest, sum } from '../numbers.ts'

/** A way in which the raters labelled a voxel, as a class for each, and how many voxels they labelled so. */
export interface VotePattern {
  votes: number[]
  count: number
}

export interface StapleResult {
  /** The likeliest true class of each pattern. */
  truth: number[]
  /** Per rater and class: the probability that they give that class where it is the true one. */
  sensitivities: number[][]
}

const MAX_ITERATIONS = 200
const TOLERANCE = 1e-7

/**
 * Multi-label STAPLE (Warfield, Zou and Wells 2004), by EM from the majority vote:
 *   w(s | votes) ~ prior(s) prod_r theta_r(vote_r | s)      theta_r(v | s) = sum_{vote_r = v} w(s) / sum w(s)
 * Voxels with the same votes have the same w, so the sums run over patterns.
 */
export function staple(patterns: readonly VotePattern[], raters: number, classes: number): StapleResult {
  const cell = (rater: number, truth: number, vote: number): number => (rater * classes + truth) * classes + vote
  const prior = new Float64Array(classes)
  let weights = patterns.map(({ votes, count }) => {
    const tally = new Float64Array(classes)
    for (const vote of votes) {
      tally[vote]++
      prior[vote] += count
    }
    const most = Math.max(...tally)
    const ties = tally.filter((number) => number === most).length
    return tally.map((number) => (number === most ? 1 / ties : 0))
  })

  let theta = new Float64Array(raters * classes * classes)
  for (let iteration = 0, change = 1; iteration < MAX_ITERATIONS && change > TOLERANCE; iteration++) {
    const sums = new Float64Array(theta.length)
    const totals = new Float64Array(classes)
    patterns.forEach(({ votes, count }, index) =>
      weights[index].forEach((weight, truth) => {
        if (weight === 0) return
        totals[truth] += count * weight
        for (let rater = 0; rater < raters; rater++) sums[cell(rater, truth, votes[rater])] += count * weight
      }),
    )
    const next = sums.map((votes, at) => votes && votes / totals[Math.floor(at / classes) % classes])
    change = next.reduce((most, value, at) => Math.max(most, Math.abs(value - theta[at])), 0)
    theta = next
    weights = patterns.map(({ votes }) => {
      const joint = prior.map((share, truth) =>
        votes.reduce((product, vote, rater) => product * next[cell(rater, truth, vote)], share),
      )
      const total = sum(joint)
      return joint.map((value) => value / total)
    })
  }

  return {
    truth: weights.map((shares) => indexOfLargest(shares)),
    sensitivities: Array.from({ length: raters }, (_, rater) =>
      Array.from({ length: classes }, (_, truth) => theta[cell(rater, truth, truth)]),
    ),
  }
}
