import type { Compute } from '../compute/compute.ts'
import { addTerm, toLogOdds, toProbabilities } from '../kernels/log-odds.wasm.ts'
import type { ClassTable } from './class-table.ts'
import type { Description, Primitive } from './primitives.ts'
import { lookUpSecondary } from './prior.tasks.ts'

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

export function logOdds(compute: Compute, table: ClassTable, features: readonly Float32Array[]): Float32Array {
  const values = compute.reserve(Float32Array, features[0].length)
  compute.loop(lookUpSecondary, values.length, {
    table: { ...table, probabilities: compute.shared(table.probabilities) },
    features: features.map((feature) => compute.shared(feature)),
    values,
  })
  compute.overArray(toLogOdds, values.length, { values, least: LEAST_PROBABILITY })
  return values
}

/** The probabilities whose log odds are weights[0] + sum_g weights[g + 1] terms[g]. All are in the solver's memory. */
export function combine(
  compute: Compute,
  weights: readonly number[],
  terms: readonly Float32Array[],
  count: number,
): Float32Array {
  const values = compute.allocate(Float32Array, count)
  for (const [g, term] of terms.entries()) compute.overArray(addTerm, count, { term, weight: weights[g + 1], values })
  compute.overArray(toProbabilities, count, { values, bias: weights[0] })
  return values
}

/** P(secondary) for each voxel described. Distance is part of any choice of primitives but the empty one. */
export function evaluatePrior(
  compute: Compute,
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
  const terms = primitives.map((primitive) =>
    logOdds(compute, prior.tables[primitive], featuresOf(description, primitive)),
  )
  return combine(compute, weights, terms, description.distance[0].length)
}
