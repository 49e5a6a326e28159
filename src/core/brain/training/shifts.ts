import { cholesky, solveCholesky } from '../../algebra/cholesky.ts'
import { ACTIVE_COUNT, SHIFT_COUNT, tableReader, type Primitives } from '../shift-tables.ts'

export interface ShiftSamples {
  primitives: Primitives
  /** Each sample's intensity: 0 at the mean of grey matter, and 1 at that of the other class. */
  position: ArrayLike<number>
  isOther: ArrayLike<boolean>
  weight: number
}

/** Labels agree with a threshold about this sharply, in log odds per unit of position. */
const SLOPE = 6
const RIDGE = 3e-5
const ROUNDS = 25

/**
 * Logistic regression of P(other class) = 1 / (1 + exp(-SLOPE (position - 1/2 + shift(g)))) on the tables' entries.
 * Each round minimises Jaakkola and Jordan's quadratic bound, which unlike Newton's step cannot overshoot.
 */
export function learnShifts(cases: readonly ShiftSamples[]): Float32Array {
  const [entries, weights] = [new Int32Array(ACTIVE_COUNT), new Float64Array(ACTIVE_COUNT)]
  const sampleCount = cases.reduce((sum, { position }) => sum + position.length, 0)
  let table = Array.from({ length: SHIFT_COUNT }, () => 0)
  for (let round = 0; round < ROUNDS; round++) {
    const system = table.map(() => new Float64Array(SHIFT_COUNT))
    const target = new Float64Array(SHIFT_COUNT)
    for (const { primitives, position, isOther, weight } of cases.filter(({ weight }) => weight > 0)) {
      const read = tableReader(primitives, entries, weights)
      for (let sample = 0; sample < position.length; sample++) {
        read(sample)
        const offset = SLOPE * (position[sample] - 0.5)
        let logit = offset
        for (let n = 0; n < ACTIVE_COUNT; n++) logit += SLOPE * weights[n] * table[entries[n]]
        const curvature = Math.tanh(logit / 2) / (2 * logit) || 0.25
        for (let n = 0; n < ACTIVE_COUNT; n++) {
          const term = weight * SLOPE * weights[n]
          target[entries[n]] += term * (Number(isOther[sample]) - 0.5 - curvature * offset)
          for (let m = 0; m < ACTIVE_COUNT; m++) system[entries[n]][entries[m]] += term * curvature * SLOPE * weights[m]
        }
      }
    }
    system.forEach((row, index) => (row[index] += RIDGE * sampleCount))
    table = solveCholesky(cholesky(system), target)
  }
  return new Float32Array(table)
}
