import type { Compute } from '../compute/compute.ts'
import { InputError } from '../errors.ts'
import type { Primary } from '../geometric-prior/relation.ts'
import { boundsOf, pickRows, transformPoints } from '../shape/points.ts'
import { AT_POINT, pointsInside, sampleProfiles } from '../shape/profiles.ts'
import { modelToLps, placeSurface, type ShapeModel } from '../shape/shape-model.ts'
import type { Surface } from '../shape/surface.ts'
import { invert } from '../volume/affine.ts'
import { growBox, type Box } from '../volume/box.ts'
import type { LabelVoxels } from '../volume/labels.ts'
import { AXES, perAxis } from '../volume/vector.ts'
import type { Grid, Volume } from '../volume/volume.ts'
import { BONES, FEMUR, SIDES, TIBIA, type Side } from './anatomy.ts'
import { boneDistances, type BoneDistances } from './fitting/bone-distances.ts'
import { fitShapesToLabels, wrapLabels, type Residuals } from './fitting/fit-labels.ts'
import type { KneeFit } from './fitting/knee-fit.ts'
import { maskInBox } from '../volume/regions.ts'

/** The model laid on one patient's bones. */
export interface PlacedKnee {
  fit: KneeFit
  /** Absent for a bone that the labels lack. */
  surfaces: (Surface | undefined)[]
}

/** A bone lies about 0.4 mm from the model's nearest shape on average, and 1.4 mm from the other side's. */
const MOST_GAP_MM = 2.2
const FARTHEST_COUNTED_MM = 3

/** Fits the model to the bones of a label map, and finds its side unless told. */
export function placeOnLabels(
  compute: Compute,
  shapes: readonly ShapeModel[],
  labels: Volume<LabelVoxels>,
  side?: Side,
): PlacedKnee & Residuals {
  return compute.scratch(() => placeOnDistances(compute, shapes, boneDistances(compute, labels), labels, side))
}

/** The same, from the distances to the bones of a label map on `grid`. */
export function placeOnDistances(
  compute: Compute,
  shapes: readonly ShapeModel[],
  distances: BoneDistances,
  grid: Grid,
  side?: Side,
): PlacedKnee & Residuals {
  if (!distances[FEMUR] && !distances[TIBIA])
    throw new InputError('the labels hold neither a femur (1) nor a tibia (3)')
  const { knee, ...residuals } = fitShapesToLabels(compute, shapes, distances, side ? [side] : SIDES)
  for (const [bone, field] of distances.entries()) {
    const surface = field && placeSurface(compute, shapes[bone], knee[bone])
    if (surface && meanGapMm(compute, surface, nearJoint(shapes[bone], bone), field, grid) > MOST_GAP_MM) {
      const { name, label } = BONES[bone]
      throw new InputError(
        `label ${label} is not shaped like a ${name}; the bones must be numbered 1 femur, 3 tibia and 5 patella`,
      )
    }
  }
  const surfaces = wrapLabels(compute, shapes, knee, distances).map((surface, bone) => distances[bone] && surface)
  return { ...residuals, fit: knee, surfaces }
}

function nearJoint({ mean, shaftEnd }: ShapeModel, bone: number): number[] {
  return [...shaftEnd.keys()].filter((v) => Math.abs(mean[3 * v + 2]) < BONES[bone].jointReachMm)
}

/** From those of `vertices` that lie within the grid to the boundary of a label. */
function meanGapMm(compute: Compute, surface: Surface, vertices: number[], distances: Volume, grid: Grid): number {
  const gaps = sampleProfiles(compute, distances, surface, AT_POINT, { outside: FARTHEST_COUNTED_MM }).profiles
  const inside = pointsInside(grid, surface.points)
  const seen = vertices.filter((v) => inside[v])
  return seen.reduce((sum, v) => sum + Math.min(FARTHEST_COUNTED_MM, Math.abs(gaps[v])) / seen.length, 0)
}

/** A bone as a primary structure, cut to the box in which its cartilage may lie, if the grid holds any of that. */
export function primaryOf(
  labels: Volume<LabelVoxels>,
  shapes: readonly ShapeModel[],
  { fit, surfaces }: PlacedKnee,
  bone: number,
  reachMm: number,
): (Primary & { box: Box }) | undefined {
  const [{ mean, pivot }, surface] = [shapes[bone], surfaces[bone]]
  if (!surface) return undefined
  const { low, high } = boundsOf(
    transformPoints(invert(labels.voxelToLps), pickRows(surface.points, nearJoint(shapes[bone], bone))),
  )
  const box = growBox(
    { start: perAxis((axis) => Math.floor(low[axis])), end: perAxis((axis) => Math.ceil(high[axis]) + 1) },
    labels,
    reachMm,
  )
  if (AXES.some((axis) => box.end[axis] <= box.start[axis])) return undefined
  const mask = maskInBox(labels, [BONES[bone].label], box)
  return { box, mask, surface, positions: mean, lpsToModel: invert(modelToLps(fit[bone], pivot)) }
}
