import { gaussianWeights } from '../filters/gaussian.ts'

/** One feature's bins, whose centres run evenly from `min` to `max`. Values beyond them count as the last bin. */
export interface TableAxis {
  min: number
  max: number
  bins: number
  /** The width of the Gaussian that smooths the counts, in the feature's own unit. */
  sigma: number
}

/** P(class | features), from smoothed histograms. */
export interface ClassTable {
  axes: TableAxis[]
  classCount: number
  /** The class runs fastest, then the first axis, then the second. */
  probabilities: Float32Array
}

/** An array per axis, with a value per sample. */
export type Features = readonly ArrayLike<number>[]

export interface LabelledSamples {
  features: Features
  /** From 0 to `classCount` - 1. A sample with any other value is left out. */
  classes: ArrayLike<number>
  /** What each sample counts for, such as its voxel's volume. 1 by default. */
  weight?: number
}

/** P(k | g) = P(g | k) P(k) / sum_l P(g | l) P(l). `pseudocount` pulls thinly filled bins towards P(k). */
export function learnClassTable(
  axes: TableAxis[],
  classCount: number,
  cases: Iterable<LabelledSamples>,
  pseudocount = 1,
): ClassTable {
  const steps = axisSteps(axes, classCount)
  let counts: Float32Array = new Float32Array(steps[axes.length])
  const totals = new Float64Array(classCount)
  for (const { features, classes, weight = 1 } of cases) {
    for (let sample = 0; sample < classes.length; sample++) {
      let cell = classes[sample]
      if (!(cell >= 0 && cell < classCount)) continue
      totals[cell] += weight
      for (let a = 0; a < axes.length; a++) cell += steps[a] * Math.round(binOf(axes[a], features[a][sample]))
      counts[cell] += weight
    }
  }
  for (const [a, axis] of axes.entries()) counts = smoothAlong(counts, axis, steps[a])

  const total = totals.reduce((sum, count) => sum + count)
  for (let cell = 0; cell < counts.length; cell += classCount) {
    let sum = pseudocount
    for (let k = 0; k < classCount; k++) sum += counts[cell + k]
    for (let k = 0; k < classCount; k++) counts[cell + k] = (counts[cell + k] + (pseudocount * totals[k]) / total) / sum
  }
  return { axes, classCount, probabilities: counts }
}

/** Writes each sample's probability of class k into `planes[k]`, interpolating linearly along every axis. */
export function lookUpClasses(
  { axes, classCount, probabilities }: ClassTable,
  features: Features,
  planes: readonly (Float32Array | undefined)[],
): void {
  const steps = axisSteps(axes, classCount)
  // From a cell to the corners around it. Bit a of a corner's number says whether it lies further along axis a.
  const corners = new Int32Array(2 ** axes.length).map((_, corner) =>
    axes.reduce((offset, _axis, a) => offset + ((corner >> a) & 1) * steps[a], 0),
  )
  const weights = new Float64Array(corners.length)
  for (let sample = 0, count = features[0].length; sample < count; sample++) {
    let cell = 0
    weights[0] = 1
    for (let a = 0, known = 1; a < axes.length; a++, known *= 2) {
      const bin = binOf(axes[a], features[a][sample])
      const below = Math.min(bin | 0, axes[a].bins - 2)
      cell += below * steps[a]
      for (let corner = 0; corner < known; corner++) {
        const further = weights[corner] * (bin - below)
        weights[known + corner] = further
        weights[corner] -= further
      }
    }
    for (let k = 0; k < classCount; k++) {
      const plane = planes[k]
      if (!plane) continue
      let sum = 0
      for (let corner = 0; corner < corners.length; corner++)
        sum += weights[corner] * probabilities[cell + corners[corner] + k]
      plane[sample] = sum
    }
  }
}

/** The step in the table along each axis, and last the table's length. */
export function axisSteps(axes: readonly TableAxis[], classCount: number): number[] {
  const steps = [classCount]
  for (const { bins } of axes) steps.push(steps.at(-1)! * bins)
  return steps
}

function binOf({ min, max, bins }: TableAxis, value: number): number {
  return value > min ? (value < max ? ((value - min) / (max - min)) * (bins - 1) : bins - 1) : 0
}

function smoothAlong(counts: Float32Array, { min, max, bins, sigma }: TableAxis, step: number): Float32Array {
  const weights = gaussianWeights((sigma * (bins - 1)) / (max - min))
  const radius = (weights.length - 1) / 2
  const result = new Float32Array(counts.length)
  for (let cell = 0; cell < counts.length; cell++) {
    if (counts[cell] === 0) continue
    const bin = Math.floor(cell / step) % bins
    for (let shift = Math.max(-radius, -bin); shift <= Math.min(radius, bins - 1 - bin); shift++) {
      result[cell + shift * step] += weights[shift + radius] * counts[cell]
    }
  }
  return result
}
