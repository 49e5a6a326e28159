import type { Compute } from '../../compute/compute.ts'
import { InputError } from '../../errors.ts'
import { boundingBox } from '../../volume/box.ts'
import type { LabelMap } from '../../volume/labels.ts'
import { resampleNearest } from '../../volume/resample.ts'
import { sameGrid, withVoxels, type Grid } from '../../volume/volume.ts'
import { BONES, type Side } from '../anatomy.ts'
import { sideOf } from '../fitting/knee-fit.ts'
import type { KneeModel } from '../model.ts'
import { placeOnLabels } from '../placed-knee.ts'
import { contradictedSide, uncertainSide } from '../warnings.ts'
import type { FoundBones } from './find-bones.ts'

/** A whole knee lies two to four times as far from the mirrored model. A slab may be either side's. */
const SURE_OF_SIDE = 1.6

/** Takes the bones of a label map as they are, on the image's grid, and drops its other labels. */
export function givenBones(compute: Compute, image: Grid, given: LabelMap, model: KneeModel, side?: Side): FoundBones {
  const kept = new Uint8Array(2 ** 16)
  for (const { label } of BONES) kept[label] = label
  const bones = withVoxels(given, compute.reserve(Uint8Array, given.voxels.length))
  for (let at = 0; at < bones.voxels.length; at++) bones.voxels[at] = kept[given.voxels[at]]
  const detected = placeOnLabels(compute, model.bones, bones)
  const overruled = side !== undefined && side !== sideOf(detected.fit)
  const placed = overruled ? placeOnLabels(compute, model.bones, bones, side) : detected
  const labels = compute.shareVolume(resampleNearest(bones, image))
  if (!boundingBox(labels))
    throw new InputError('the bones lie outside the image, going by the positions in their headers')
  const warnings = sameGrid(given, image)
    ? []
    : ["The bones are on another grid, and were placed by the patient's coordinates."]
  const sure = detected.mirroredResidualMm > SURE_OF_SIDE * detected.residualMm
  if (overruled && sure) warnings.push(contradictedSide(side))
  if (!side && !sure) warnings.push(uncertainSide(sideOf(placed.fit)))
  return { labels, placed, warnings }
}
