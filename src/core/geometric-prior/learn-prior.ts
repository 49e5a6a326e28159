import { cholesky, matrixOf, solveCholesky } from '../algebra/cholesky.ts'
import type { Compute } from '../compute/compute.ts'
import { sumNewtonEntry } from '../kernels/log-odds.wasm.ts'
import { indexOfLargest, mean } from '../numbers.ts'
import { endToEnd } from '../shape/kernel-calls.ts'
import { learnClassTable, type ClassTable, type TableAxis } from './class-table.ts'
import { PRIMITIVES, type Description, type Primitive } from './primitives.ts'
import { combine, featuresOf, logOdds, type Combination, type GeometricPrior } from './prior.ts'

/** Voxels around one patient's primary structure, and 1 for those that belong to the secondary one. */
export interface PriorCase {
  description: Description
  secondary: Uint8Array
}

const POSITION_BIN_MM = 3
/** A further primitive must remove this much more of the uncertainty to be picked. */
const WORTHWHILE = 0.005
const MOST_SCORED = 150_000

/**
 * Learns a table per primitive, scores every combination, and picks the simplest of the best. For the scores, the
 * first half of the cases is predicted from the second and the second from the first, so it needs two or more.
 */
export function learnPrior(compute: Compute, cases: readonly PriorCase[], reachMm: number): GeometricPrior {
  const axes = axesOf(cases, reachMm)
  const tablesOf = (part: readonly PriorCase[]) =>
    Object.fromEntries(
      PRIMITIVES.map((primitive) => {
        const samples = part.map(({ description, secondary }) => ({
          features: featuresOf(description, primitive),
          classes: secondary,
        }))
        return [primitive, learnClassTable(axes[primitive], 2, samples, 0.05)]
      }),
    ) as Record<Primitive, ClassTable>

  const middle = cases.length >> 1
  const fromOthers = [tablesOf(cases.slice(middle)), tablesOf(cases.slice(0, middle))]
  const every = Math.ceil(cases.reduce((sum, { secondary }) => sum + secondary.length, 0) / MOST_SCORED)
  const thinned = (values: ArrayLike<number>): Float32Array =>
    new Float32Array(Math.floor(values.length / every)).map((_, n) => values[n * every])
  const truth = endToEnd(
    compute,
    cases.map(({ secondary }) => thinned(secondary)),
  )
  const heldOut = PRIMITIVES.map((primitive) => {
    const parts = cases.map(({ description }, n) => {
      const table = fromOthers[Number(n >= middle)][primitive]
      return compute.scratch(() => logOdds(compute, table, featuresOf(description, primitive).map(thinned)).slice())
    })
    return endToEnd(compute, parts)
  })

  const withDistance = Array.from({ length: 2 ** (PRIMITIVES.length - 1) }, (_, bits) =>
    PRIMITIVES.filter((_name, index) => ((2 * bits + 1) >> index) & 1),
  )
  const combinations = [[], ...withDistance.sort((a, b) => a.length - b.length)].map((primitives) => ({
    primitives,
    ...scoreCombination(
      compute,
      primitives.map((primitive) => heldOut[PRIMITIVES.indexOf(primitive)]),
      truth,
    ),
  }))
  const merit = ({ explained, primitives }: Combination): number => explained - WORTHWHILE * primitives.length
  const merits = combinations.map(merit)
  return { reachMm, tables: tablesOf(cases), combinations, chosen: indexOfLargest(merits) }
}

function axesOf(cases: readonly PriorCase[], reachMm: number): Record<Primitive, TableAxis[]> {
  const distance = { min: 0, max: reachMm, bins: 15, sigma: reachMm / 28 }
  const position = cases[0].description.position.map((_, axis): TableAxis => {
    let [min, max] = [Infinity, -Infinity]
    for (const { description } of cases) {
      min = description.position[axis].reduce((least, value) => Math.min(least, value), min)
      max = description.position[axis].reduce((most, value) => Math.max(most, value), max)
    }
    return { min, max, bins: Math.ceil((max - min) / POSITION_BIN_MM) + 1, sigma: POSITION_BIN_MM / 2.5 }
  })
  const component = { min: -1, max: 1, bins: 13, sigma: 0.1 }
  return {
    distance: [distance],
    normal: [distance, component, component, component],
    curvature: [distance, { min: -0.15, max: 0.25, bins: 41, sigma: 0.01 }],
    position: [distance, ...position],
  }
}

/** Logistic regression by Newton's method. The primitives say much the same, so their log odds cannot just be added. */
function scoreCombination(
  compute: Compute,
  terms: Float32Array[],
  truth: Float32Array,
): Omit<Combination, 'primitives'> {
  const [size, count] = [terms.length + 1, truth.length]
  const rows = endToEnd(compute, [new Float32Array(count).fill(1), ...terms])
  const entries = compute.allocate(Float64Array, (size + 1) * size)
  let weights = Array.from({ length: size }, () => 0)
  for (let iteration = 0; iteration < 9; iteration++) {
    compute.scratch(() => {
      const predicted = combine(compute, weights, terms, count)
      compute.run(sumNewtonEntry, entries.length, { terms: rows, size, count, predicted, truth, entries })
    })
    // A standard normal prior on the weights keeps them finite.
    const hessian = matrixOf(size, (a, b) => entries[a * size + b] + Number(a === b))
    const gradient = weights.map((weight, b) => entries[size * size + b] - weight)
    const step = solveCholesky(cholesky(hessian), gradient)
    weights = weights.map((weight, a) => weight + step[a])
  }
  const predicted = combine(compute, weights, terms, truth.length)
  const share = mean(truth)
  let [loss, baseline, overlap, sizes] = [0, 0, 0, 0]
  for (let n = 0; n < truth.length; n++) {
    loss -= Math.log(1e-9 + (truth[n] ? predicted[n] : 1 - predicted[n]))
    baseline -= Math.log(truth[n] ? share : 1 - share)
    if (predicted[n] > 0.5) overlap += 2 * truth[n]
    sizes += truth[n] + Number(predicted[n] > 0.5)
  }
  return { weights, explained: Math.max(0, 1 - loss / baseline), dice: overlap / sizes }
}
