import { gapsIn, lowerMedian, stepsOf, toleranceMm, type Depths } from '../dicom/spacing.ts'

/**
 * For planes at `depths`, the slices of a grid (at 0, `stepMm` ...) that each stands for. Planes that lie in slices
 * stand for those alone. Others reach half way to their neighbours, but not across a gap.
 */
export function slicesOfPlanes(depths: Depths, stepMm: number, count: number): number[][] {
  const between = (first: number, last: number): number[] => {
    const [from, to] = [Math.max(first, 0), Math.min(last, count - 1)]
    return Array.from({ length: to - from + 1 }, (_, index) => from + index)
  }
  const nearest = depths.map((depth) => Math.round(depth / stepMm))
  if (
    depths.every(
      (depth, at) => Math.abs(depth - nearest[at] * stepMm) <= toleranceMm(stepMm) && nearest[at] !== nearest[at - 1],
    )
  ) {
    return nearest.map((k) => between(k, k))
  }
  const steps = stepsOf(depths)
  const usualMm = steps.length > 1 ? lowerMedian(steps) : stepMm
  const gaps = steps.length > 1 ? gapsIn(depths) : new Set(steps[0] > 2 * stepMm ? [0] : [])
  const reach = (step: number): number => (step in steps && !gaps.has(step) ? steps[step] : usualMm) / 2
  // The nudge settles a slice that is exactly half way between two planes.
  const sliceAfter = (depth: number): number => Math.ceil(depth / stepMm - 1e-6)
  return depths.map((depth, at) => between(sliceAfter(depth - reach(at - 1)), sliceAfter(depth + reach(at)) - 1))
}

/** Runs within a slice, repeated in each of `slices`. */
export function pushRuns(target: number[], runs: readonly number[], slices: readonly number[], area: number): void {
  for (const k of slices) for (const offset of runs) target.push(offset + k * area)
}

export function skippedSlicesWarning(slices: number[][]): string[] {
  const used = slices.flat()
  return used.length > 2 && lowerMedian(stepsOf(used)) > 1
    ? ['Most slices between the drawn ones are empty. They were not filled in.']
    : []
}
