import type { Compute } from '../compute/compute.ts'
import { resize } from '../filters/resize.ts'
import { withVoxels, type Grid, type Volume } from '../volume/volume.ts'
import {
  describe,
  DESCRIPTOR_COUNT,
  interpolate,
  pointsOf,
  type Columns,
  type Points,
  type Stencil,
} from './descriptors.ts'

/** How far each halving blurs, in new voxels. */
const REACH = 1.5

/** An image at several levels, each with half the resolution of the one before. */
export interface Pyramid {
  stencil: Stencil
  /** The first level itself. Few of its voxels are ever described, so that is done on demand. */
  image: Volume<Float32Array>
  /** By level, the descriptors of every voxel. */
  fields: (Volume<Uint8Array> | undefined)[]
}

/** Describes the levels `from` to `to` of an image that lies on `grids[first]`. The result is in the solver's memory. */
export function buildPyramid(
  compute: Compute,
  image: Volume<Float32Array>,
  { grids, stencil }: { grids: readonly Grid[]; stencil: Stencil },
  [first, from, to]: readonly [number, number, number],
): Pyramid {
  const fields: Pyramid['fields'] = []
  for (let level = first, blurred = image; level <= to; level++) {
    if (level > first) blurred = resize(compute, blurred, grids[level], REACH)
    if (level < from) continue
    const rows = compute.allocate(Uint8Array, blurred.voxels.length * DESCRIPTOR_COUNT)
    compute.scratch(() =>
      describe(compute, blurred, stencil, pointsOf(compute, blurred), { rows, stride: DESCRIPTOR_COUNT }),
    )
    fields[level] = withVoxels(blurred, rows)
  }
  return { stencil, image, fields }
}

/** The pyramid in the solver's memory, where it may be already. */
export function sharePyramid(compute: Compute, { stencil, image, fields }: Pyramid): Pyramid {
  return {
    stencil,
    image: withVoxels(image, compute.share(Float32Array, image.voxels)),
    fields: fields.map((field) => field && withVoxels(field, compute.share(Uint8Array, field.voxels))),
  }
}

/** Writes the descriptors of one level. A level that has no field must be the one that the points lie on. */
export function readLevel(compute: Compute, pyramid: Pyramid, level: number, points: Points, columns: Columns): void {
  const field = pyramid.fields[level]
  if (field) interpolate(compute, field, points, columns)
  else describe(compute, pyramid.image, pyramid.stencil, points, columns)
}
