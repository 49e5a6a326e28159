import type { Compute } from '../../compute/compute.ts'
import { sampleLinear } from '../../volume/resample.ts'
import { withVoxels } from '../../volume/volume.ts'
import { fromAtlas } from '../atlas.ts'
import type { BrainModel } from '../model.ts'
import { CSF, WHITE } from '../tissues.ts'
import { learnAtlas, meanInAtlas, type PlacedMap } from './atlas.ts'
import { learnShifts } from './shifts.ts'
import type { StudiedCase } from './study.ts'

const EXCESS_BLUR_MM = 1
/** Only grey matter that looks white is kept, beyond this chance level: what errs the other way is mostly lesions, which move. */
const CHANCE_EXCESS = 1 / 16

export function learnGeometricPrior(
  compute: Compute,
  cases: readonly StudiedCase[],
): Pick<BrainModel, 'atlas' | 'shifts'> {
  const { tissue, placements } = learnAtlas(compute, cases)
  const excesses = cases.map(({ whiteExcess: map, weight }, n) => ({ map, weight, atlasToPatient: placements[n] }))
  const meanExcess = (maps: PlacedMap[]): Float32Array =>
    meanInAtlas(compute, maps, EXCESS_BLUR_MM).map((value) => Math.min(0, value + CHANCE_EXCESS))
  const primitives = cases.map((studied, n) => {
    // Each case is described by the atlas of the others, as a new scan will be.
    const others = meanExcess(excesses.toSpliced(n, 1))
    const placed = withVoxels(studied.tissue, fromAtlas(compute, others, placements[n], studied.tissue))
    return { ...studied.primitives, whiteExcess: studied.places.map((place) => sampleLinear(placed, ...place, 0)) }
  })
  const shiftsTowards = (k: number, sign: number): Float32Array =>
    learnShifts(
      cases.map(({ positions, classes, weight }, n) => ({
        primitives: primitives[n],
        position: positions.map((position) => sign * position),
        isOther: classes.map((found) => found === k),
        weight,
      })),
    )
  return {
    atlas: { tissue, whiteExcess: meanExcess(excesses) },
    shifts: { csf: shiftsTowards(CSF, -1), white: shiftsTowards(WHITE, 1) },
  }
}
