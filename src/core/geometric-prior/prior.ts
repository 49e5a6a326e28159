import { lookUpClasses, type ClassTable } from './class-table.ts'
import type { Description, Primitive } from './primitives.ts'

/** A choice of primitives: logit P = bias + sum_g weight_g logit P(secondary | distance, g). */
export interface Combination {
  primitives: Primitive[]
  /** The bias, then a weight per primitive. */
  weights: number[]
  /** On cases that the tables had not seen: the share of the uncertainty about the secondary that it removes. */
  explained: number
  /** On those cases, the Dice of the voxels where the prior alone exceeds one half. */
  dice: number
}

/** Where a secondary structure lies in relation to a primary one. */
export interface GeometricPrior {
  /** Beyond this distance from the primary structure the prior is zero. */
  reachMm: number
  tables: Record<Primitive, ClassTable>
  combinations: Combination[]
  /** The combination that training picked. */
  chosen: number
}

const LEAST_PROBABILITY = 0.001

/** Every table is over distance first, since a secondary structure thins out with it wherever it lies. */
export function featuresOf(description: Description, primitive: Primitive): Float32Array[] {
  return primitive === 'distance' ? description.distance : [...description.distance, ...description[primitive]]
}

export function logOdds(table: ClassTable, description: Description, primitive: Primitive): Float32Array {
  const values = new Float32Array(description.distance[0].length)
  lookUpClasses(table, featuresOf(description, primitive), [undefined, values])
  for (let n = 0; n < values.length; n++) {
    values[n] = Math.log((values[n] + LEAST_PROBABILITY) / (1 - values[n] + LEAST_PROBABILITY))
  }
  return values
}

export function combine(weights: readonly number[], terms: readonly Float32Array[], count: number): Float32Array {
  const result = new Float32Array(count)
  for (let n = 0; n < count; n++) {
    let sum = weights[0]
    for (let g = 0; g < terms.length; g++) sum += weights[g + 1] * terms[g][n]
    result[n] = 1 / (1 + Math.exp(-sum))
  }
  return result
}

/** P(secondary) for each voxel described. Distance is part of any choice of primitives but the empty one. */
export function evaluatePrior(
  prior: GeometricPrior,
  description: Description,
  wanted?: readonly Primitive[],
): Float32Array {
  const names = new Set(wanted?.length ? ['distance', ...wanted] : [])
  const { primitives, weights } = wanted
    ? prior.combinations.find(
        (choice) => choice.primitives.length === names.size && choice.primitives.every((name) => names.has(name)),
      )!
    : prior.combinations[prior.chosen]
  const terms = primitives.map((primitive) => logOdds(prior.tables[primitive], description, primitive))
  return combine(weights, terms, description.distance[0].length)
}
