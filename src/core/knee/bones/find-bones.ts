import type { Compute } from '../../compute/compute.ts'
import { InputError } from '../../errors.ts'
import type { ReportProgress } from '../../progress.ts'
import { pointsInside } from '../../shape/profiles.ts'
import { fillSurface } from '../../shape/rasterise.ts'
import { boundingBox, gridOfBox, uncrop } from '../../volume/box.ts'
import { voxelCount, withVoxels, type Mask, type Volume } from '../../volume/volume.ts'
import { BONES, PATELLA, type Side } from '../anatomy.ts'
import type { KneeModel } from '../model.ts'
import type { PlacedKnee } from '../placed-knee.ts'
import type { Guides } from './guides.ts'
import { locateKnee } from './locate.ts'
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
  // Zeros that pad a scan show nothing, and get no label.
  const box = boundingBox(image)
  if (!box) throw new InputError('no knee was found: the image is blank')
  const { warnings, attempt, fit, surfaces } = compute.scratch(() => {
    const working = workingImage(compute, image, box)
    const located = locateKnee(compute, working, model.bones, guides, side)
    report({ fraction: 0.5, stage: 'Fitting the bones' })
    return { ...located, ...refineBones(compute, working, model.bones, located.attempt, guides) }
  })

  const hasPatella = attempt.support[PATELLA] >= LEAST_PATELLA_SUPPORT || guides.inside[PATELLA].length > 0
  if (!hasPatella) {
    warnings.push(
      attempt.seen[PATELLA] < 0.5
        ? 'The patella lies mostly outside the scan, and was left out.'
        : 'No patella was found. If there is one, mark it to guide the fit.',
    )
  }
  const part = gridOfBox(image, box)
  const labels = withVoxels(part, new Uint8Array(voxelCount(part)))
  const kept = surfaces.map((surface, bone) => (bone !== PATELLA || hasPatella ? surface : undefined))
  for (const [bone, surface] of [...kept.entries()].reverse()) {
    if (!surface) continue
    fillSurface(surface, labels, BONES[bone].label)
    if (pointsInside(part, surface.points).some((inside, v) => inside && model.bones[bone].shaftEnd[v])) {
      warnings.push(
        `The ${BONES[bone].name} is labelled only to about 14 cm from the joint, though the scan shows more of it.`,
      )
    }
  }
  return { labels: uncrop(labels, box, image), placed: { fit, surfaces: kept }, support: attempt.support, warnings }
}
