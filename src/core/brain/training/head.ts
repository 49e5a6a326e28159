import type { Compute } from '../../compute/compute.ts'
import type { TissueClass } from '../../em/classes.ts'
import type { LabelledSamples } from '../../geometric-prior/class-table.ts'
import { resampleNearest } from '../../volume/resample.ts'
import { withVoxels, type Volume } from '../../volume/volume.ts'
import { extractBrain, onFinerGrid } from '../extraction/extract.ts'
import type { Geometry } from '../geometry.ts'
import { headPrimitives } from '../head-prior.ts'
import { prepareBrain } from '../prepare.ts'
import { CSF, GREY, SCALP } from '../tissues.ts'
import type { TrainingCase } from './study.ts'

export interface StudiedHead {
  labels: Volume<Uint8Array>
  samples: LabelledSamples
}

/** Completes a case's brain labels to the whole head, if its image shows one: outside the brain, dark is fluid or air and the rest scalp. */
export function studyHead(
  compute: Compute,
  source: TrainingCase,
  geometry: Geometry,
  classes: readonly TissueClass[],
): StudiedHead | undefined {
  const { mask: brainMask, head } = extractBrain(compute, source.image)
  if (!head) return undefined
  const { mask, channels } = prepareBrain(compute, [source.image], onFinerGrid(compute, head.mask, source.image), 't1')
  const brain = resampleNearest(brainMask, mask)
  const dark = (Math.min(classes[CSF].mean[0], classes[GREY].mean[0] / 2) + classes[GREY].mean[0]) / 2
  const voxels = resampleNearest(source.labels, mask).voxels.map((label, at) =>
    // Brain that the case leaves unlabelled, such as a cerebellum, stays unknown.
    label > 0 || brain.voxels[at] || !mask.voxels[at] ? label : 1 + (channels[0][at] < dark ? CSF : SCALP),
  )
  const labels = withVoxels(mask, voxels)
  const { grid, features } = headPrimitives(compute, mask, brain, geometry)
  const found = Int8Array.from(resampleNearest(labels, grid).voxels, (label) => label - 1)
  return { labels, samples: { features: features.map((feature) => feature.slice()), classes: found } }
}
