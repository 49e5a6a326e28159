import { clamp } from '../numbers.ts'

/** What a voxel's boundaries may depend on: see `Geometry`, and the atlas's `whiteExcess`. */
export type Primitives = Record<
  'whiteExcess' | 'csfNearby' | 'skullNearby' | 'ventricleNearby' | 'sliceThickness',
  ArrayLike<number>
>

/** A primitive, times a piecewise linear function of another whose values at the knots are learnt. */
interface Term {
  factor: keyof Primitives
  argument: keyof Primitives
  min: number
  max: number
  knots: number
}

/** Every factor is 0 for ordinary cortex in thin slices, whose boundaries therefore stay halfway between the classes. */
const TERMS: Term[] = [
  { factor: 'whiteExcess', argument: 'whiteExcess', min: -0.6, max: 0, knots: 5 },
  { factor: 'skullNearby', argument: 'csfNearby', min: 0, max: 0.6, knots: 4 },
  { factor: 'skullNearby', argument: 'skullNearby', min: 0, max: 0.45, knots: 4 },
  { factor: 'ventricleNearby', argument: 'csfNearby', min: 0, max: 0.6, knots: 4 },
  { factor: 'sliceThickness', argument: 'csfNearby', min: 0, max: 0.6, knots: 7 },
]

export const SHIFT_COUNT = TERMS.reduce((sum, { knots }) => sum + knots, 0)
/** The entries that one voxel's shift is made of. */
export const ACTIVE_COUNT = 2 * TERMS.length

/** A function that fills in those entries' places and weights for a voxel. */
export function tableReader(
  primitives: Primitives,
  entries: Int32Array,
  weights: Float64Array,
): (voxel: number) => void {
  const terms = TERMS.map(({ factor, argument, min, max, knots }) => ({
    factors: primitives[factor],
    values: primitives[argument],
    min,
    knots,
    perUnit: (knots - 1) / (max - min),
  }))
  return (voxel) => {
    for (let term = 0, first = 0; term < terms.length; term++) {
      const { factors, values, min, knots, perUnit } = terms[term]
      const position = clamp((values[voxel] - min) * perUnit, 0, knots - 1.0001)
      const below = position | 0
      entries[2 * term] = first + below
      entries[2 * term + 1] = first + below + 1
      weights[2 * term + 1] = factors[voxel] * (position - below)
      weights[2 * term] = factors[voxel] - weights[2 * term + 1]
      first += knots
    }
  }
}
