import { defineLoop } from '../compute/task.ts'
import { interpolateRows } from '../volume/resample.ts'

export const interpolation = defineLoop('filters/interpolate', 256, interpolateRows)
