import type { Compute } from '../../compute/compute.ts'
import { smooth } from '../../filters/gaussian.ts'
import type { Affine } from '../../volume/affine.ts'
import { resampleLinear } from '../../volume/resample.ts'
import { voxelCount, withVoxels, type Volume } from '../../volume/volume.ts'
import { alignAtlas, ATLAS_GRID, centredOnWhiteMatter, placedAtlas } from '../atlas.ts'
import type { StudiedCase } from './study.ts'

export interface PlacedMap {
  map: Volume<Float32Array>
  atlasToPatient: Affine
  weight: number
}

const ROUNDS = 2
/** The atlas is stored to this step, which makes it compress well. */
const STEP = 1 / 128

/** The weighted mean of patients' maps and their mirror images in the atlas; 0 where no scan reaches. */
export function meanInAtlas(compute: Compute, maps: readonly PlacedMap[], blurMm = 0): Float32Array {
  const [sums, weights] = [0, 1].map(() => new Float32Array(voxelCount(ATLAS_GRID)))
  const [nx] = ATLAS_GRID.dimensions
  for (const { map, atlasToPatient, weight } of maps) {
    for (const [offset, value] of resampleLinear(map, placedAtlas(atlasToPatient), NaN).voxels.entries()) {
      if (Number.isNaN(value)) continue
      for (const at of [offset, offset + nx - 1 - 2 * (offset % nx)]) {
        sums[at] += weight * value
        weights[at] += weight
      }
    }
  }
  const mean = withVoxels(
    ATLAS_GRID,
    sums.map((sum, at) => sum / weights[at] || 0),
  )
  return compute.scratch(() => smooth(compute, mean, blurMm).voxels.map((value) => Math.round(value / STEP) * STEP))
}

/** The mean tissue map, grown from the first brain by aligning all of them to it and averaging, and where each lies. */
export function learnAtlas(
  compute: Compute,
  cases: readonly StudiedCase[],
): { tissue: Float32Array; placements: Affine[] } {
  let placements = [centredOnWhiteMatter(cases[0].tissue)]
  const mean = (): Float32Array =>
    meanInAtlas(
      compute,
      placements.map((atlasToPatient, n) => ({ map: cases[n].knownTissue, atlasToPatient, weight: 1 })),
    )
  let tissue = mean()
  for (let round = 0; round <= ROUNDS; round++) {
    placements = cases.map((studied) => alignAtlas(compute, tissue, studied.tissue).transform)
    if (round < ROUNDS) tissue = mean()
  }
  return { tissue, placements }
}
