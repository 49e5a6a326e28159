import { defineLoop } from '../compute/task.ts'
import { lookUpClasses, type ClassTable } from './class-table.ts'

/** P(secondary), the second of a table's two classes. */
export const lookUpSecondary = defineLoop<{ table: ClassTable; features: Float32Array[]; values: Float32Array }>(
  'lookUpSecondary',
  8192,
  ({ table, features, values }, start, end) => {
    const parts = features.map((feature) => feature.subarray(start, end))
    lookUpClasses(table, parts, [undefined, values.subarray(start, end)])
  },
)
