import type { Compute } from '../../compute/compute.ts'
import { InputError } from '../../errors.ts'
import type { ReportProgress } from '../../progress.ts'
import { pointAt } from '../../shape/points.ts'
import { fillSurfaces } from '../../shape/rasterise.ts'
import { voxelCount, withVoxels, type Mask, type Volume } from '../../volume/volume.ts'
import { BONES, PATELLA, type Side } from '../anatomy.ts'
import type { KneeModel } from '../model.ts'
import type { PlacedKnee } from '../placed-knee.ts'
import { FAINT_JOINT_SURFACES } from '../warnings.ts'
import type { Guides } from './guides.ts'
import { locateKnee } from './locate.ts'
import { boxAround, clearUnmeasured, isMeasured, measuredPart } from './measured.ts'
import { refineBones } from './refine.ts'
import { workingImage } from './working-image.ts'

export interface FoundBones {
  /** Labels 1, 3 and 5 on the image's grid. */
  labels: Mask
  placed: PlacedKnee
  /** How well the scan's edges bear out each bone. */
  support?: number[]
  warnings: string[]
}

const LEAST_PATELLA_SUPPORT = 0.05

export function findBones(
  compute: Compute,
  image: Volume,
  model: KneeModel,
  { side, guides }: { side?: Side; guides: Guides },
  report: ReportProgress,
): FoundBones {
  if (image.orientationUnknown)
    throw new InputError('the file does not say how the patient lay, so a knee cannot be sought in it')
  report({ fraction: 0, stage: 'Finding the knee' })
  const measured = measuredPart(compute, image)
  const box = boxAround(measured)
  if (!box) throw new InputError('no knee was found: the image is blank')
  const { warnings, attempt, fit, surfaces, faint } = compute.scratch(() => {
    const working = workingImage(compute, image, box)
    const located = locateKnee(compute, working, model.bones, guides, side)
    report({ fraction: 0.5, stage: 'Fitting the bones' })
    return { ...located, ...refineBones(compute, working, model.bones, located.attempt, guides) }
  })

  if (faint) warnings.push(FAINT_JOINT_SURFACES)
  const hasPatella = attempt.support[PATELLA] >= LEAST_PATELLA_SUPPORT || guides.inside[PATELLA].length > 0
  if (!hasPatella) {
    warnings.push(
      attempt.seen[PATELLA] < 0.5
        ? 'The patella lies mostly outside the scan, and was left out.'
        : 'No patella was found. If there is one, mark it to guide the fit.',
    )
  }
  const kept = surfaces.map((surface, bone) => (bone !== PATELLA || hasPatella ? surface : undefined))
  const fills = kept.flatMap((surface, bone) => (surface ? { surface, bone, value: BONES[bone].label } : []))
  const labels = withVoxels(image, compute.allocate(Uint8Array, voxelCount(image)))
  fillSurfaces(compute, fills.toReversed(), labels)
  clearUnmeasured(measured, labels)
  for (const { surface, bone } of fills) {
    if (model.bones[bone].shaftEnd.some((isEnd, v) => isEnd && isMeasured(measured, pointAt(surface.points, v)))) {
      warnings.push(
        `The ${BONES[bone].name} is labelled only to about 14 cm from the joint, though the scan shows more of it.`,
      )
    }
  }
  return { labels, placed: { fit, surfaces: kept }, support: attempt.support, warnings }
}
