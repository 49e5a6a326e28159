/** Positions along the normal, in ascending order, are the input throughout. */
export type Depths = readonly number[]

/** Closer than this, two slices are in the same place. */
export const SAME_PLACE_MM = 0.01

export const stepsOf = (depths: Depths): number[] => depths.slice(1).map((depth, index) => depth - depths[index])

/** How far a slice may be from its place on a grid: scanners round their positions. */
export const toleranceMm = (stepMm: number): number => Math.max(stepMm / 100, Math.min(0.1, stepMm / 10))

/** Always one of the values: the mean of two steps would be no step of the scan. */
export const lowerMedian = (values: readonly number[]): number =>
  values.toSorted((a, b) => a - b)[(values.length - 1) >> 1]

/** The step near `roughMm` of which every distance from the first slice is a multiple, if there is one. */
export function latticeStep(depths: Depths, roughMm: number = lowerMedian(stepsOf(depths))): number | undefined {
  const indices = [0]
  for (const step of stepsOf(depths)) indices.push(indices.at(-1)! + Math.max(1, Math.round(step / roughMm)))
  const stepMm = (depths.at(-1)! - depths[0]) / indices.at(-1)!
  const fits = depths.every((depth, at) => Math.abs(depth - depths[0] - indices[at] * stepMm) <= toleranceMm(stepMm))
  return fits && Math.abs(stepMm - roughMm) <= 2 * toleranceMm(stepMm) ? stepMm : undefined
}

export function isEven(depths: Depths): boolean {
  if (depths.length < 3) return true
  const stepMm = latticeStep(depths)
  return stepMm !== undefined && Math.round((depths.at(-1)! - depths[0]) / stepMm) === depths.length - 1
}

/**
 * The steps that skip slices, by index. A long step is no gap where the protocol changed: the slices there are as much
 * thicker, or the same step comes three times running with no image numbers skipped.
 */
export function gapsIn(
  depths: Depths,
  thicknessesMm: readonly (number | undefined)[] = [],
  numbers: number[] = [],
): Set<number> {
  const steps = stepsOf(depths)
  const usual = lowerMedian(steps)
  const thicknessAt = (index: number): number => Math.max(thicknessesMm[index] ?? 0, thicknessesMm[index + 1] ?? 0)
  const usualThickness = lowerMedian(steps.flatMap((step, index) => (step <= usual ? [thicknessAt(index)] : [])))
  const counted = stepsOf(numbers).map(Math.abs)
  const skipsNumbers = (index: number): boolean =>
    counted[index] > 1 && counted[index] === Math.round(steps[index] / usual)
  const repeats = (index: number): boolean =>
    !skipsNumbers(index) &&
    [-2, -1, 0].some((from) =>
      [0, 1, 2].every((n) => Math.abs(steps[index + from + n] - steps[index]) <= 2 * toleranceMm(usual)),
    )
  const expected = (index: number): number =>
    usual * (usualThickness ? Math.max(1, thicknessAt(index) / usualThickness) : 1)
  return new Set([...steps.keys()].filter((index) => steps[index] > 1.6 * expected(index) && !repeats(index)))
}

/** A step for a grid that loses no detail, though one stray pair of close slices does not set it. */
export function finestStep(depths: Depths): number {
  const steps = stepsOf(depths).sort((a, b) => a - b)
  return (
    steps.find((step, index) => steps[index + 1] - step <= toleranceMm(step)) ??
    Math.max(steps[0], lowerMedian(steps) / 4)
  )
}

/** Sorts things along a normal, and gathers those that lie in one plane. */
export function groupByDepth<Thing>(
  things: readonly Thing[],
  depthOf: (thing: Thing) => number,
  withinMm: number = SAME_PLACE_MM,
): { places: Thing[][]; depths: number[] } {
  const places: Thing[][] = []
  const depths: number[] = []
  for (const [thing, depth] of things.map((thing) => [thing, depthOf(thing)] as const).sort((a, b) => a[1] - b[1])) {
    if (depth - depths.at(-1)! <= withinMm) places.at(-1)!.push(thing)
    else {
      places.push([thing])
      depths.push(depth)
    }
  }
  return { places, depths }
}
