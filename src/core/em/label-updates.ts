import type { Expectations, Sweep } from './expectation.ts'

export interface LabelStep extends Expectations {
  /** The log posterior of the labels on either side of the update, where the method keeps track of it. */
  logPosteriors?: { before: number; after: number }
}

/**
 * How W moves on in each iteration. It is given the planes of W, a function that runs one sweep under the current
 * parameters, and one that allocates planes for the length of the step. It returns the last sweep's sums.
 */
export type LabelUpdate = (
  state: Float32Array,
  sweep: (options: Sweep) => Expectations,
  newPlanes: () => Float32Array,
) => LabelStep

/** Kapur: neighbours act through their probabilities. */
export const meanField: LabelUpdate = (state, sweep) => sweep({ state })

/** Besag's iterated conditional modes: neighbours act through their labels, updated half a checkerboard at a time. */
export const iteratedConditionalModes: LabelUpdate = (state, sweep) => {
  const { change } = sweep({ state, hard: true, colour: 0, labelsOnly: true })
  const second = sweep({ state, hard: true, colour: 1 })
  return { ...second, change: change + second.change }
}

/**
 * Proposes every voxel's best label at once. If that lowers the log posterior it proposes half a checkerboard, whose
 * voxels do not interact and so cannot lower it.
 */
export const simultaneousModes: LabelUpdate = (state, sweep, newPlanes) => {
  const [proposal, unused] = [newPlanes(), newPlanes()]
  let unchanged: LabelStep | undefined
  for (const colour of [undefined, 0, 1] as const) {
    const { logPosterior: before, ...current } = sweep({ state, next: proposal, hard: true, colour })
    unchanged = { ...current, change: 0, logPosterior: before, logPosteriors: { before, after: before } }
    const proposed = sweep({ state: proposal, next: unused, hard: true })
    if (proposed.logPosterior <= before) continue
    state.set(proposal)
    return { ...proposed, change: current.change, logPosteriors: { before, after: proposed.logPosterior } }
  }
  return unchanged!
}
