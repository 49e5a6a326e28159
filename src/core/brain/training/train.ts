import type { Compute } from '../../compute/compute.ts'
import { learnInteraction } from '../../em/interaction.ts'
import { InputError } from '../../errors.ts'
import { learnClassTable } from '../../geometric-prior/class-table.ts'
import type { ReportProgress } from '../../progress.ts'
import type { Volume } from '../../volume/volume.ts'
import { HEAD_AXES, HEAD_CLASS_COUNT } from '../head-prior.ts'
import type { BrainModel } from '../model.ts'
import { studyHead, type StudiedHead } from './head.ts'
import { learnGeometricPrior } from './prior.ts'
import { studyCase, type StudiedCase, type TrainingCase } from './study.ts'

/** Hands `use` one case at a time, so that a large cohort need not fit in memory. */
export type EachCase = (use: (source: TrainingCase) => void) => Promise<void>

/** The first case starts the atlas, so it should be a whole and upright brain. */
export async function trainBrain(compute: Compute, eachCase: EachCase, report: ReportProgress): Promise<BrainModel> {
  report({ fraction: 0, stage: 'Counting neighbouring labels' })
  const labelMaps: Volume<Uint8Array>[] = []
  await eachCase(({ labels }) => labelMaps.push(labels))
  const interaction = learnInteraction(labelMaps, 3)

  const [cases, heads]: [StudiedCase[], StudiedHead[]] = [[], []]
  await eachCase((source) =>
    compute.scratch(() => {
      report({ fraction: 0.1 + (0.7 * cases.length) / labelMaps.length, stage: 'Finding the primary structures' })
      if (source.image.dimensions.includes(1) || source.image.orientationUnknown)
        throw new InputError('training needs 3D scans with a known orientation')
      const { studied, geometry, classes } = studyCase(compute, source, interaction)
      cases.push(studied)
      const head = studyHead(compute, source, geometry, classes)
      if (head) heads.push(head)
    }),
  )
  report({ fraction: 0.8, stage: 'Learning the geometric prior' })
  return {
    caseCount: cases.length,
    interaction,
    ...learnGeometricPrior(compute, cases),
    head: heads.length > 0 ? learnHead(heads) : undefined,
  }
}

function learnHead(heads: readonly StudiedHead[]): BrainModel['head'] {
  return {
    interaction: learnInteraction(
      heads.map(({ labels }) => labels),
      HEAD_CLASS_COUNT,
    ),
    probabilities: learnClassTable(
      HEAD_AXES,
      HEAD_CLASS_COUNT,
      heads.map(({ samples }) => samples),
      0.01,
    ).probabilities,
  }
}
