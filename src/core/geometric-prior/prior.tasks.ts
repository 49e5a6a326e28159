import { defineLoop } from '../compute/task.ts'
import { lookUpClasses, type ClassTable } from './class-table.ts'

const LEAST_PROBABILITY = 0.001
const VOXELS_PER_BLOCK = 8192

export const lookUpLogOdds = defineLoop<{ table: ClassTable; features: Float32Array[]; logOdds: Float32Array }>(
  'lookUpLogOdds',
  VOXELS_PER_BLOCK,
  ({ table, features, logOdds }, start, end) => {
    const values = logOdds.subarray(start, end)
    const parts = features.map((feature) => feature.subarray(start, end))
    lookUpClasses(table, parts, [undefined, values])
    for (let n = 0; n < values.length; n++)
      values[n] = Math.log((values[n] + LEAST_PROBABILITY) / (1 - values[n] + LEAST_PROBABILITY))
  },
)

export const applyLogistic = defineLoop<{
  weights: readonly number[]
  terms: readonly Float32Array[]
  result: Float32Array
}>('applyLogistic', VOXELS_PER_BLOCK, ({ weights, terms, result }, start, end) => {
  for (let n = start; n < end; n++) {
    let sum = weights[0]
    for (let g = 0; g < terms.length; g++) sum += weights[g + 1] * terms[g][n]
    result[n] = 1 / (1 + Math.exp(-sum))
  }
})
