import type { Compute } from '../compute/compute.ts'
import { distanceMm } from '../filters/distance.ts'
import { reindexAsFloats } from '../filters/reindex.ts'
import { resize } from '../filters/resize.ts'
import { regrid, resampleNearest } from '../volume/resample.ts'
import { gridOf, spacingMm, withVoxels, type Grid, type Mask, type Volume } from '../volume/volume.ts'
import type { Stencil } from './descriptors.ts'
import { normalise, type Normalisation } from './normalise.ts'
import { buildPyramid, type Pyramid } from './pyramid.ts'
import { isPlanar, searchRegion } from './region.ts'

/** Images of one patient, on one grid. */
export interface LesionInput {
  channels: readonly Volume[]
  mask?: Mask
}

export interface Preparation {
  normalisations: readonly Normalisation[]
  /** The size of a voxel at level 0. */
  stepMm: number
}

/** All that features are read from. */
export interface PreparedScan {
  /** At the image's own resolution. */
  region: Mask
  /** By level: isotropic grids over the region's box. */
  grids: Grid[]
  stencil: Stencil
  channels: Pyramid[]
  /** The distance to the nearest voxel outside the region; in a picture, where that is only padding, it is absent. */
  depth?: Pyramid
}

export const TOP_LEVEL = 4
export const DEPTH_LEVEL = 2
/** In steps. Deeper voxels all look alike, so that depth says nothing of the place in a crop. */
const DEEPEST = 24

/** The result is in the solver's memory. */
export function prepareScan(
  compute: Compute,
  input: LesionInput,
  { normalisations, stepMm }: Preparation,
): PreparedScan {
  const planar = isPlanar(input.channels[0])
  const region = searchRegion(input.channels[0], input.mask)
  const grids = Array.from({ length: TOP_LEVEL + 1 }, (_, level) => {
    const step = stepMm * 2 ** level
    return regrid(gridOf(region), [step, step, planar ? spacingMm(region)[2] : step])
  })
  // CT is often cropped around its lesion, which a plane of symmetry through the crop's middle would give away.
  const symmetric = !planar && !normalisations.includes('hounsfield')
  const coarseRegion = resampleNearest(region, grids[DEPTH_LEVEL])
  const layout = { grids, stencil: { planar, midline: symmetric ? midlineOf(coarseRegion) : undefined } }

  const channels = input.channels.map((channel, index) => {
    const image = reindexAsFloats(compute, channel, region)
    normalise(compute, image, region, normalisations[index], !planar && !input.mask)
    return buildPyramid(compute, resize(compute, image, grids[0]), layout, [0, 1, TOP_LEVEL])
  })
  if (planar) return { region, ...layout, channels }
  const distances = distanceMm(compute, coarseRegion, { to: 'outside' })
  distances.voxels.forEach((mm, offset) => (distances.voxels[offset] = Math.min(mm / stepMm, DEEPEST) / 4))
  const depth = buildPyramid(compute, distances, { grids, stencil: { planar } }, [
    DEPTH_LEVEL,
    DEPTH_LEVEL,
    DEPTH_LEVEL,
  ])
  return { region, ...layout, channels, depth }
}

/** The region's centre of mass along the first axis, from 0 to 1. */
function midlineOf({ dimensions: [nx], voxels }: Mask): number {
  let [sum, count] = [0.5 * nx, 1]
  for (let offset = 0; offset < voxels.length; offset++) {
    if (voxels[offset] === 0) continue
    sum += (offset % nx) + 0.5
    count++
  }
  return sum / count / nx
}

/** A copy that outlasts the solver's scratch memory. */
export function keepScan(scan: PreparedScan): PreparedScan {
  const keep = ({ stencil, image, fields }: Pyramid): Pyramid => ({
    stencil,
    image: withVoxels(image, image.voxels.slice()),
    fields: fields.map((field) => field && withVoxels(field, field.voxels.slice())),
  })
  return { ...scan, channels: scan.channels.map(keep), depth: scan.depth && keep(scan.depth) }
}
