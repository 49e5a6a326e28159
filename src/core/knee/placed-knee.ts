import type { Compute } from '../compute/compute.ts'
import { InputError } from '../errors.ts'
import type { Primary } from '../geometric-prior/relation.ts'
import { boundsOf } from '../shape/nearest-vertex.ts'
import { modelToLps, type ShapeModel } from '../shape/shape-model.ts'
import { pickRows, transformPoints, type Surface } from '../shape/surface.ts'
import { invert } from '../volume/affine.ts'
import { growBox, type Box } from '../volume/box.ts'
import type { LabelVoxels } from '../volume/labels.ts'
import { maskInBox } from '../volume/regions.ts'
import { AXES, perAxis } from '../volume/vector.ts'
import type { Volume } from '../volume/volume.ts'
import { BONES, FEMUR, SIDES, TIBIA, type Side } from './anatomy.ts'
import { boneDistances } from './fitting/bone-distances.ts'
import { fitShapesToLabels, wrapLabels, type Residuals } from './fitting/fit-labels.ts'
import type { KneeFit } from './fitting/knee-fit.ts'

/** The model laid on one patient's bones. */
export interface PlacedKnee {
  fit: KneeFit
  /** Absent for a bone that the labels lack. */
  surfaces: (Surface | undefined)[]
}

/** Knees lie within 0.3 to 0.7 mm of the model's nearest shape, and mirrored knees 1.2 mm or more. */
const MOST_RESIDUAL_MM = 1.7

/** Fits the model to the bones of a label map, and finds its side unless told. */
export function placeOnLabels(
  compute: Compute,
  shapes: readonly ShapeModel[],
  labels: Volume<LabelVoxels>,
  side?: Side,
): PlacedKnee & Residuals {
  const distances = boneDistances(compute, labels)
  if (!distances[FEMUR] && !distances[TIBIA])
    throw new InputError('the labels hold neither a femur (1) nor a tibia (3)')
  const { knee, ...residuals } = fitShapesToLabels(shapes, distances, side ? [side] : SIDES)
  if (residuals.residualMm > MOST_RESIDUAL_MM) {
    throw new InputError("the labels are not shaped like a knee's bones, numbered 1 femur, 3 tibia and 5 patella")
  }
  return {
    ...residuals,
    fit: knee,
    surfaces: wrapLabels(shapes, knee, distances).map((surface, bone) => distances[bone] && surface),
  }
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
  const nearJoint = [...surface.areas.keys()].filter((v) => Math.abs(mean[3 * v + 2]) < BONES[bone].jointReachMm)
  const { low, high } = boundsOf(transformPoints(invert(labels.voxelToLps), pickRows(surface.points, nearJoint)))
  const box = growBox(
    { start: perAxis((axis) => Math.floor(low[axis])), end: perAxis((axis) => Math.ceil(high[axis]) + 1) },
    labels,
    reachMm,
  )
  if (AXES.some((axis) => box.end[axis] <= box.start[axis])) return undefined
  const mask = maskInBox(labels, [BONES[bone].label], box)
  return { box, mask, surface, positions: mean, lpsToModel: invert(modelToLps(fit[bone], pivot)) }
}
