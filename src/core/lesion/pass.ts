import type { Compute } from '../compute/compute.ts'
import { resize } from '../filters/resize.ts'
import { predictForest } from '../forest/predict.ts'
import type { Tree } from '../forest/tree.ts'
import { resampleNearest } from '../volume/resample.ts'
import { voxelCount, withVoxels } from '../volume/volume.ts'
import { featureReader, type Belief, type FeatureGroup } from './features.ts'
import type { PreparedScan } from './scan.ts'

/** One forest of the cascade. Class 0 is the background. */
export interface Pass {
  /** Of the voxels that it classifies. */
  level: number
  /** A voxel to which the previous pass gave no more than this probability of lesion is ruled out. */
  cutoff: number
  groups: FeatureGroup[]
  trees: Tree[]
}

/** Their features stay in the cache until the trees have read them. */
const VOXELS_PER_CHUNK = 16384

/**
 * The voxels of a level that a pass looks at: those of the region that the previous pass has not ruled out. `planes`
 * are what that pass believes, brought to this level.
 */
export function candidatesAt(
  compute: Compute,
  scan: PreparedScan,
  { level, cutoff }: Pick<Pass, 'level' | 'cutoff'>,
  previous?: Belief,
): { offsets: Int32Array; planes?: Belief['planes'] } {
  const grid = scan.grids[level]
  const inside = resampleNearest(scan.region, grid).voxels
  const planes = previous?.planes.map((plane) => resize(compute, plane, grid))
  const offsets = compute.allocate(Int32Array, inside.length)
  const lesion = planes && totalOf(planes.map(({ voxels }) => voxels))
  let count = 0
  for (let offset = 0; offset < inside.length; offset++) {
    if (inside[offset] !== 0 && (!lesion || lesion[offset] > cutoff)) offsets[count++] = offset
  }
  return { offsets: offsets.subarray(0, count), planes }
}

/** The probability of any lesion class. */
export function totalOf([first, ...others]: readonly Float32Array[]): Float32Array {
  const total = others.length > 0 ? first.slice() : first
  for (const plane of others) for (let offset = 0; offset < total.length; offset++) total[offset] += plane[offset]
  return total
}

/** What the pass believes, in the solver's memory. Voxels that were ruled out keep their earlier probabilities. */
export function applyPass(compute: Compute, scan: PreparedScan, pass: Pass, previous?: Belief): Belief {
  const { level, trees } = pass
  const grid = scan.grids[level]
  const classCount = trees[0].posteriors.length / trees[0].nodes.length
  const { offsets, planes: earlier } = candidatesAt(compute, scan, pass, previous)
  const planes =
    earlier ??
    Array.from({ length: classCount - 1 }, () => withVoxels(grid, compute.allocate(Float32Array, voxelCount(grid))))
  compute.scratch(() => {
    const read = featureReader(compute, scan, pass, previous)
    for (let start = 0; start < offsets.length; start += VOXELS_PER_CHUNK) {
      const chunk = offsets.subarray(start, start + VOXELS_PER_CHUNK)
      compute.scratch(() => {
        const probabilities = predictForest(compute, trees, read(chunk))
        planes.forEach(({ voxels }, plane) => {
          for (let n = 0; n < chunk.length; n++) voxels[chunk[n]] = probabilities[n * classCount + plane + 1]
        })
      })
    }
  })
  return { level, planes }
}

export function applyPasses(compute: Compute, scan: PreparedScan, [first, ...later]: readonly Pass[]): Belief {
  return later.reduce((belief, pass) => applyPass(compute, scan, pass, belief), applyPass(compute, scan, first))
}
