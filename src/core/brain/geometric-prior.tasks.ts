import { defineLoop } from '../compute/task.ts'
import { clamp } from '../numbers.ts'
import { ACTIVE_COUNT, tableReader, type Primitives } from './shift-tables.ts'

/** Keeps a class that intensity all but rules out from winning by geometry alone. */
const MOST_LOG_ODDS = 25

/** That of a class with grey matter: its learnt shifts, the log odds that a shift of 1 is worth, and where they go. */
export interface Boundary {
  table: Float32Array
  scale: number
  logOdds: Float32Array
}

interface Shifting {
  primitives: Primitives
  reach: Float32Array
  csf: Boundary
  white: Boundary
}

export const shiftBoundaries = defineLoop(
  'brain/shift-boundaries',
  16_384,
  ({ primitives, reach, csf, white }: Shifting, start, end) => {
    const [entries, weights] = [new Int32Array(ACTIVE_COUNT), new Float64Array(ACTIVE_COUNT)]
    const read = tableReader(primitives, entries, weights)
    for (let voxel = start; voxel < end; voxel++) {
      if (reach[voxel] === 0) continue
      read(voxel)
      let towardsCsf = 0
      let towardsWhite = 0
      for (let n = 0; n < ACTIVE_COUNT; n++) {
        towardsCsf += weights[n] * csf.table[entries[n]]
        towardsWhite += weights[n] * white.table[entries[n]]
      }
      csf.logOdds[voxel] += clamp(csf.scale * towardsCsf, -MOST_LOG_ODDS, MOST_LOG_ODDS)
      white.logOdds[voxel] += clamp(white.scale * towardsWhite, -MOST_LOG_ODDS, MOST_LOG_ODDS)
    }
  },
)
